/* A PE that exits without shmem_finalize stays, and serves the others until all have exited. This
 * finds the waits that can then never end, and the collectives that wait for a PE in
 * shmem_finalize. */
#ifndef ORIEL_RUNTIME_ENDING_EXITED_PES_H
#define ORIEL_RUNTIME_ENDING_EXITED_PES_H

#include "base/wait.h"

/* The barrier with which each shmem_finalize begins. No other collective can meet it. */
void oriel_await_all_finalizes(const struct oriel_call *call, bool is_last);

/* The barrier to which every PE comes, from its last shmem_finalize or from its exit. */
void oriel_await_all_exits(const struct oriel_call *call);

/* For the wait loop to call now and then. They may end the job. */
void oriel_check_long_wait(const struct oriel_wait *wait);
void oriel_check_awaited_members(struct oriel_member_wait *wait);

#endif
