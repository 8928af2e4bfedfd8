/* Where the wait-for graph lies. On one host it is in shared memory, and each blocked PE looks at
 * it. Otherwise PE 0 keeps it, and the others send their entries over a channel. One thread at a
 * time may call these. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_SHARED_GRAPH_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_SHARED_GRAPH_H

#include "tools/check/deadlock/wait_graph.h"

/* Both are collective. The first returns false if the host has no room. */
bool oriel_shared_graph_start(const struct oriel_call *call);
void oriel_shared_graph_stop(const struct oriel_call *call);

/* Replaces this PE's entry, which counts from the first confirmation on. */
void oriel_shared_graph_publish(const struct oriel_blocked_pe *entry);

/* The PE was blocked like that all this time. Ends the job if it is part of a deadlock. */
void oriel_shared_graph_confirm(uint64_t since_ns, uint64_t until_ns);

void oriel_shared_graph_withdraw(void);

#endif
