/* Loops that poll. A PE in one is never blocked, so the scheduler alone would let them go on for
 * ever. While no PE changes anything, the watchdog has each such loop traced. If none can end by
 * itself, that is a deadlock. If that cannot be told, the schedule is given up in the end. */
#ifndef ORIEL_TOOLS_SIMULATE_POLLING_H
#define ORIEL_TOOLS_SIMULATE_POLLING_H

#include "base/blocking.h"

/* The program's thread calls these. */
void oriel_polls_start(void);
void oriel_polls_stop(void);

/* Around all that the scheduler does for a call. */
void oriel_polls_suspend_trace(void);
void oriel_polls_resume_trace(void);

/* For a call that is over. */
void oriel_polls_count(const struct oriel_call *call);

/* Stores through shmem_ptr go unseen, so from now on no loop is known to be endless. */
void oriel_polls_pointer_taken(void);

/* The word that this PE has been found to poll for ever, or NULL. */
const struct oriel_polled_word *oriel_polled_in_vain(void);

/* For the watchdog, which gives the CPU time since its last call. It may take a while. */
void oriel_polls_look(struct oriel_site site, uint64_t cpu_ns);

#endif
