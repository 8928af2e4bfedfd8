/* Tells polls from calls that do something, and finds the threads that poll in vain. Where that
 * cannot be known there is a gap: a text for the summary of what went unchecked. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_POLLING_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_POLLING_H

#include "tools/check/deadlock/wait_graph.h"

/* Set by each call that is no poll. The deadlock detector clears it. */
extern atomic_bool oriel_pe_active;

/* Around each call of the program's. The second takes the result of the first. */
bool oriel_polling_enter(void);
void oriel_polling_leave(const struct oriel_call *call, bool stepped_over);

/* This PE has unfinished tasks, which may run in turn with a loop that polls. */
void oriel_polling_among_tasks(void);

/* Whether the thread is in a loop that only another thread or PE can end. It may take seconds. */
bool oriel_polls_in_vain(long thread, struct oriel_poller_thread *poller);

/* In place of that, where the system does not list threads. */
void oriel_polling_unsupported(void);

/* Ends a look at the PE's threads. `known` says that the PE has got on, or is blocked. If instead
 * it has long been polling, and there is a gap, that is noted for the summary. */
void oriel_polling_end_look(bool known);

/* For a job that seems to hang: notes the last look's gap, whether or not it saw a poll. */
void oriel_polling_note_gap(void);

#endif
