/* Ends a job that outlasts its time, as timeout(1) would. macOS lacks that command. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_DEADLINE_H
#define ORIEL_TOOLS_LAUNCH_WRAP_DEADLINE_H

/* Returns in a child, which is to become the launcher. */
void enforce_deadline(unsigned seconds);

#endif
