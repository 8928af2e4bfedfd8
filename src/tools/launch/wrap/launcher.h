/* Runs the launcher as a child, which gets the signals that are sent to this process. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_LAUNCHER_H
#define ORIEL_TOOLS_LAUNCH_WRAP_LAUNCHER_H

#include <stdbool.h>

/* Returns true in the child. The parent handles SIGCHLD with `on_end`. */
bool fork_launcher(void (*on_end)(int signal));

void signal_launcher(int signal);

/* Returns its status as a shell would. */
int await_launchers_end(void);

#endif
