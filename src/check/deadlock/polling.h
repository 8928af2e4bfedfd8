/* Tells polls from calls that do something, and finds the threads that poll in vain. */
#ifndef ORIEL_CHECK_DEADLOCK_POLLING_H
#define ORIEL_CHECK_DEADLOCK_POLLING_H

#include "check/deadlock/wait_graph.h"

/* Set by each call that is no poll. The deadlock detector clears it. */
extern atomic_bool oriel_pe_active;

/* Around each call of the program's. */
void oriel_polling_enter(void);
void oriel_polling_leave(const struct oriel_call *call);

/* Whether the thread is in a loop that only another thread or PE can end. It may take seconds. */
bool oriel_polls_in_vain(long thread, struct oriel_poller_thread *poller);

#endif
