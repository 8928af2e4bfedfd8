/* The pollers, which serve other PEs' requests from every wait and from the progress thread. */
#ifndef ORIEL_BASE_PROGRESS_H
#define ORIEL_BASE_PROGRESS_H

#include "base/call.h"

/* Does what it can without waiting, and says whether there was anything. Several threads may be in
 * it at once, and it is never entered twice on one thread. */
typedef bool oriel_poller(void);

/* Pollers last until the last finalize. */
void oriel_progress_add(oriel_poller *poller);

/* From now on each poller is called through `run`. The task scheduler uses this. */
void oriel_progress_run_through(bool (*run)(oriel_poller *poller));

enum oriel_work {
    ORIEL_IDLE,
    ORIEL_WORKED,
    ORIEL_ANSWERED, /* it answered a request, whose sender is likely to make another */
};

/* The poller of the MPI path. It runs none of the program's code, so it runs in every wait. */
struct oriel_network_poller {
    enum oriel_work (*poll)(bool waiting);
    bool (*tick)(void);   /* what the progress thread must do even while others poll */
    bool (*in_use)(void); /* a thread is inside MPI, and may hold a lock that a poll would need */
};

void oriel_progress_set_network(const struct oriel_network_poller *poller);

/* Runs all pollers. A caller that is `waiting` has no more operations to issue for now. */
enum oriel_work oriel_progress_poll(bool waiting);

/* Runs all pollers for a caller that is waiting, and says whether there was work. */
bool oriel_progress(void);

/* Whether this thread is inside a poller, where it must not switch to another task. */
bool oriel_in_poller(void);

/* Runs `work` with all pollers but the network's turned off, so its waits run no handler and switch
 * to no task. */
void oriel_progress_undisturbed(void (*work)(void *), void *state);

/* Tells the progress thread that a waiter is polling, so that it need not. */
void oriel_progress_note_waiter(void);

/* Serves what has come, for a caller that is between two long calls to MPI. */
void oriel_progress_catch_up(void);

/* Polls on every few calls, and whenever the progress thread has requested it. MPI may finish an
 * operation without serving anyone, while the program spins on a word that another PE must set. */
void oriel_progress_now_and_then(void);

/* The rest is for the progress thread. These two call the network's `tick` and `in_use`. */
bool oriel_progress_tick(void);
bool oriel_progress_network_in_use(void);

/* Whether the program's threads have polled often since the last reset. */
bool oriel_progress_attended(bool reset);

/* Asks the program's threads to poll in their next operation. The request stands until one does. */
void oriel_progress_request_poll(void);
bool oriel_progress_poll_requested(void);

/* Drops the pollers, once the thread has ended. */
void oriel_progress_stop(void);

#endif
