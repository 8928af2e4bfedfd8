/* Serving other PEs' requests: from every wait, and from a thread while the PE computes. */
#ifndef ORIEL_BASE_PROGRESS_H
#define ORIEL_BASE_PROGRESS_H

#include "base/call.h"

/* Does what it can without waiting, and says whether there was anything. Several threads may be in
 * it at once, and it is never entered twice on one thread. */
typedef bool oriel_poller(void);

/* Pollers last until the last finalize. */
void oriel_progress_add(oriel_poller *poller);

/* For tasks: `run` is to call each poller from now on. */
void oriel_progress_run_through(bool (*run)(oriel_poller *poller));

/* Polls MPI, unless the job is wholly direct, and then the pollers. Says whether there was work. */
bool oriel_progress(void);

/* Whether this thread is inside a poller, where it must not switch to another task. */
bool oriel_in_poller(void);

/* Runs `work` as if inside every poller: its waits serve MPI, but run no handler and no task. */
void oriel_progress_undisturbed(void (*work)(void *), void *state);

/* Tells the thread that a waiter is polling, so that it keeps out of the way. */
void oriel_progress_note_waiter(void);

/* Polls now and then: MPI may finish an operation without serving anyone, and its caller may be
 * spinning on a word that another PE is trying to set. */
void oriel_progress_now_and_then(void);

/* Starts the thread unless it runs, the user has turned it off, or it would need a thread level
 * that MPI does not give. Returns whether it runs. */
bool oriel_progress_start_thread(void);

/* The same, with a stack that holds the frames that the main thread's would. */
void oriel_progress_start_thread_for_handlers(void);
bool oriel_progress_thread_runs(void);
void oriel_progress_stop_thread(void);

/* Ends the thread and drops the pollers. Harmless twice. */
void oriel_progress_stop(void);

#endif
