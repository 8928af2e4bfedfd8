/* Two OpenSHMEMs or two MPIs in one process take each other's calls and handles. The program then
 * crashes, or runs as many jobs of one PE. */
#ifndef ORIEL_RUNTIME_START_OTHER_LIBRARIES_H
#define ORIEL_RUNTIME_START_OTHER_LIBRARIES_H

#include "base/call.h"

/* Ends the job, and names both, if a second OpenSHMEM or MPI is loaded. The settings must have been
 * read. */
void oriel_refuse_other_libraries(struct oriel_site site);

#endif
