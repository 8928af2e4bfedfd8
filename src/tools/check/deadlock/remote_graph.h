/* The wait-for graph of a job that spans hosts: see shared_graph.h. A poller does the sending, so
 * these make no MPI call, except to start and to stop. */
#ifndef ORIEL_TOOLS_CHECK_DEADLOCK_REMOTE_GRAPH_H
#define ORIEL_TOOLS_CHECK_DEADLOCK_REMOTE_GRAPH_H

#include "tools/check/deadlock/wait_graph.h"

void oriel_remote_graph_start(void);
void oriel_remote_graph_stop(const struct oriel_call *call);
void oriel_remote_graph_publish(const struct oriel_blocked_pe *entry);
void oriel_remote_graph_confirm(uint64_t since_ns, uint64_t until_ns);

#endif
