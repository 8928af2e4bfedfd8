#include "tools/simulate/predict/cluster.h"

#include "base/progress_thread.h"
#include "tools/common/runtime.h"
#include "tools/simulate/predict/figures.h"

#include <sys/mman.h>

struct oriel_simulated_pe *oriel_cluster;

static size_t table_bytes(void) { return (size_t)oriel_runtime.job->npes * sizeof *oriel_cluster; }

void oriel_cluster_start(const struct oriel_call *call) {
    oriel_cluster = oriel_runtime.host_memory(call, oriel_runtime.world, table_bytes());
    if (!oriel_cluster)
        oriel_fail(call->site,
                   "a prediction needs memory that all PEs share, and they cannot map any");
    oriel_cluster[oriel_runtime.job->pe].host = oriel_runtime.job->nominal_host.start;
    oriel_runtime.sync(call, oriel_runtime.world);
}

void oriel_cluster_stop(void) {
    munmap(oriel_cluster, table_bytes());
    oriel_cluster = NULL;
}

/* A PE in a stream runs a little ahead. One that books an earlier time afterwards waits for the
 * backlog, but not for the idle time in between. */
static uint64_t book(struct oriel_bookings *queue, uint64_t duration_ns, uint64_t now_ns) {
    uint64_t passed_ns = oriel_later(now_ns, queue->booked_ns) - queue->booked_ns;
    queue->booked_ns += passed_ns;
    queue->backlog_ns = oriel_later(queue->backlog_ns, passed_ns) - passed_ns + duration_ns;
    return now_ns + queue->backlog_ns;
}

uint64_t oriel_cluster_carry(int from, int to, size_t bytes, uint64_t now_ns) {
    uint64_t duration_ns = oriel_whole_ns((double)bytes / oriel_figures.bandwidth);
    struct oriel_simulated_pe *sender = &oriel_cluster[oriel_cluster[from].host];
    struct oriel_simulated_pe *receiver = &oriel_cluster[oriel_cluster[to].host];
    return oriel_later(book(&sender->sending, duration_ns, now_ns),
                       book(&receiver->receiving, duration_ns, now_ns));
}

uint64_t oriel_cluster_serve(int pe, uint64_t work_ns, uint64_t now_ns) {
    oriel_cluster[pe].owed_ns += work_ns;
    return book(&oriel_cluster[pe].core, work_ns, now_ns);
}

/* A PE that is inside a call answers at once. Otherwise its progress thread is, on average, half
 * way through a sleep, unless it still polls after the last request. */
uint64_t oriel_cluster_attention_ns(int pe, uint64_t arrival_ns, bool needs_answer) {
    struct oriel_simulated_pe *target = &oriel_cluster[pe];
    uint64_t silence_ns = oriel_later(arrival_ns, target->requested_ns) - target->requested_ns;
    target->requested_ns += silence_ns;
    if (arrival_ns < target->returned_ns || arrival_ns >= target->called_ns) return 0;
    uint64_t lost_ns = oriel_whole_ns(oriel_figures.interruption);
    if (needs_answer) target->owed_ns += lost_ns < silence_ns ? lost_ns : silence_ns;
    if (silence_ns < ORIEL_PROGRESS_LINGER_NS) return 0;
    uint64_t asleep_ns = oriel_progress_sleep_ns(silence_ns, ORIEL_PROGRESS_LONGEST_SLEEP_NS) / 2;
    uint64_t computes_ns = target->called_ns - arrival_ns;
    return asleep_ns < computes_ns ? asleep_ns : computes_ns;
}
