/* Calls that no wrapper has seen. A program makes those if it has loaded liboriel late, as Python
 * does, or if it calls pshmem_*. They are recorded from the runtime's description of the call. */
#ifndef ORIEL_TOOLS_PROFILE_RECORD_UNWRAPPED_H
#define ORIEL_TOOLS_PROFILE_RECORD_UNWRAPPED_H

#include "base/call.h"

void unwrapped_start(void);

/* Does for the call what its wrapper would, and passes it on. */
void unwrapped_record(struct oriel_call *call);

#endif
