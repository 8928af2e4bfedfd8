#include "tools/check/deadlock/shared_graph.h"

#include "base/errors.h"
#include "base/spin_lock.h"
#include "tools/check/deadlock/remote_graph.h"
#include "tools/common/runtime.h"

#include <sys/mman.h>

static struct {
    struct oriel_spin_lock lock;
    struct oriel_blocked_pe entries[];
} * graph;

static size_t graph_bytes(void) {
    return sizeof *graph + oriel_runtime.job->npes * sizeof *graph->entries;
}

bool oriel_shared_graph_start(const struct oriel_call *call) {
    if (oriel_runtime.job->one_host)
        graph = oriel_runtime.host_memory(call, oriel_runtime.host, graph_bytes());
    else
        oriel_remote_graph_start();
    return graph || !oriel_runtime.job->one_host;
}

void oriel_shared_graph_stop(const struct oriel_call *call) {
    if (!oriel_runtime.job->one_host) oriel_remote_graph_stop(call);
    if (graph) munmap(graph, graph_bytes());
    graph = NULL;
}

void oriel_shared_graph_publish(const struct oriel_blocked_pe *entry) {
    if (!graph) {
        oriel_remote_graph_publish(entry);
        return;
    }
    oriel_tool_lock(&graph->lock);
    graph->entries[oriel_runtime.job->pe] = *entry;
    oriel_spin_unlock(&graph->lock);
}

void oriel_shared_graph_confirm(uint64_t since_ns, uint64_t until_ns) {
    if (!graph) {
        oriel_remote_graph_confirm(since_ns, until_ns);
        return;
    }
    oriel_tool_lock(&graph->lock);
    graph->entries[oriel_runtime.job->pe].since_ns = since_ns;
    graph->entries[oriel_runtime.job->pe].until_ns = until_ns;
    oriel_wait_graph_check(graph->entries, oriel_runtime.job->pe);
    oriel_spin_unlock(&graph->lock);
}

void oriel_shared_graph_withdraw(void) {
    if (!graph) return; /* PE 0 knows only of times past, which stay true */
    oriel_tool_lock(&graph->lock);
    graph->entries[oriel_runtime.job->pe].since_ns =
        graph->entries[oriel_runtime.job->pe].until_ns = 0;
    oriel_spin_unlock(&graph->lock);
}
