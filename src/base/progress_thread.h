/* The thread that serves other PEs while this one computes. */
#ifndef ORIEL_BASE_PROGRESS_THREAD_H
#define ORIEL_BASE_PROGRESS_THREAD_H

#include <stdbool.h>
#include <stdint.h>

enum {
    ORIEL_PROGRESS_LINGER_NS = 150000,         /* it keeps polling for this long after a request */
    ORIEL_PROGRESS_LONGEST_SLEEP_NS = 2700000, /* waking costs up to 40 µs in a virtual machine */
};

/* The sleep grows with the time since the last request. So a request is delayed only by a fraction
 * of that time, and an idle job uses almost no CPU. */
static inline uint64_t oriel_progress_sleep_ns(uint64_t silence_ns, uint64_t longest_ns) {
    enum { SHORTEST_NS = 20000, SILENCE_A_SLEEP = 8 };
    uint64_t sleep_ns = silence_ns / SILENCE_A_SLEEP;
    return sleep_ns < SHORTEST_NS ? SHORTEST_NS : sleep_ns < longest_ns ? sleep_ns : longest_ns;
}

/* Starts the thread unless it runs, the user has turned it off, or it would need a thread level
 * that MPI does not give. Returns whether it runs. */
bool oriel_progress_start_thread(void);

/* The same, with a stack that holds the frames that the main thread's would. */
void oriel_progress_start_thread_for_handlers(void);

bool oriel_progress_thread_runs(void);
void oriel_progress_stop_thread(void);

#endif
