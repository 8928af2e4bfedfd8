/* However a Python program ends, the interpreter first destroys its arrays, and shmem4py then calls
 * shmem_finalize. Both are collective, and they come before `exit` tells the status. On a PE that
 * has failed they would hang, or stand in for a barrier that the program never reached. So they are
 * held back, and take place only if the status turns out to be 0. */
#ifndef ORIEL_TOOLS_PYTHON_ENDINGS_H
#define ORIEL_TOOLS_PYTHON_ENDINGS_H

#include "base/wait.h"

void oriel_python_endings_start(void);

/* Members of the tool's hook. */
void oriel_python_endings_call(struct oriel_call *call);
bool oriel_python_endings_pause(struct oriel_wait *wait);

#endif
