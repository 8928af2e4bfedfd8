/* The processes that the wrapper starts. Each function ends the wrapper if it fails. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_PROCESSES_H
#define ORIEL_TOOLS_LAUNCH_WRAP_PROCESSES_H

#include <stdbool.h>

void open_pipe(int ends[2]);

/* Returns true in a new process, and false in the caller. The new process is no child of the
 * program, which may wait for all its children. It has a session of its own, so that it outlives
 * the launcher's signals, and it has no standard output. */
bool start_detached(void);

/* The same, and gives the new process a descriptor that is readable once the caller has ended. */
bool start_watcher(int *caller);

#endif
