/* Finds PEs that wait for each other, in a job on one host. A PE is blocked while each of its
 * threads waits in the library or sleeps until another of them wakes it. Blocked PEs publish what
 * they wait for, and look in this wait-for graph for a set that no PE outside it could release.
 *
 * A PE's entry is cleared before any of its waits returns. Any waiting thread may call the last two
 * functions. */
#ifndef ORIEL_CHECK_DEADLOCK_DEADLOCK_H
#define ORIEL_CHECK_DEADLOCK_DEADLOCK_H

#include "base/wait.h"

/* Before MPI starts, so that its threads can be told from the program's. */
void oriel_deadlock_prepare(void);

/* Collective. Returns false if the system does not allow detection. */
bool oriel_deadlock_start(const struct oriel_call *call, bool program_uses_mpi);
void oriel_deadlock_stop(void);

void oriel_deadlock_adopt_thread(bool runs_tasks);

void oriel_deadlock_pause(const struct oriel_wait *wait);
void oriel_deadlock_resume(struct oriel_wait *wait);

#endif
