/* Brings the PEs' profiles to PE 0, which writes the files. No other PE needs the folder. */
#ifndef ORIEL_TOOLS_PROFILE_REPORT_GATHER_H
#define ORIEL_TOOLS_PROFILE_REPORT_GATHER_H

#include "tools/profile/report/run.h"

/* With `exiting`, PEs that are slow to take part are left out, and the call returns false if PE 0
 * is one of them. When it returns true the files are whole. */
bool gather_and_write(struct run *run, struct pe_profile *mine, bool exiting);

void write_alone(struct run *run, const struct pe_profile *mine);

#endif
