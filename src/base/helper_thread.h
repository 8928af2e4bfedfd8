/* Starting a thread of the library's own. */
#ifndef ORIEL_BASE_HELPER_THREAD_H
#define ORIEL_BASE_HELPER_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* It takes no signal that is sent to the process: those are for the program's threads. */
bool oriel_start_helper_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *unused));

/* Gives the calling thread the signal mask of such a thread. */
void oriel_block_outside_signals(sigset_t *before);

/* Whether a thread that blocks these signals, as bits from signal 1 on, has exactly that mask. This
 * tells the threads of Oriel and MPI from the program's. */
bool oriel_is_helpers_mask(uint64_t blocked);

#endif
