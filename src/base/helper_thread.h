/* Starting a thread of the library's own. */
#ifndef ORIEL_BASE_HELPER_THREAD_H
#define ORIEL_BASE_HELPER_THREAD_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* It takes no signal that is sent to the process: those are for the program's threads. */
bool oriel_start_helper_thread(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *unused));

/* Gives the calling thread the signal mask of such a thread. */
void oriel_block_outside_signals(sigset_t *before);

#endif
