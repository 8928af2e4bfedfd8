/* Finds out whether Oriel ever starts, since a job on another library gives the tools nothing.
 *
 * The mark is a named pipe on the PE's own host. ORIEL_START_MARK names it, and shmem_init writes
 * to it. A variable passes through scripts, debuggers and interpreters, wherever they send their
 * output. A watcher passes the news on to oshrun in a frame. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_START_MARK_H
#define ORIEL_TOOLS_LAUNCH_WRAP_START_MARK_H

/* Makes the mark and starts its watcher, which ends with this process at the latest. */
void watch_for_start(void);

#endif
