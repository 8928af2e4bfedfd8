#include "runtime/start/route_choice.h"

#include "base/errors.h"
#include "base/segments.h"
#include "base/settings.h"
#include "runtime/start/rma_probe.h"

static bool depends_on_network(void) {
    return !oriel_job.one_host && oriel_settings.direct.value != ORIEL_OFF &&
           (oriel_settings.aggregate.value == ORIEL_AUTO ||
            oriel_settings.atomics.value == ORIEL_ATOMICS_AUTO);
}

static struct oriel_wanted_routes routes_for(bool puts_need_target, bool atomics_need_target) {
    uint64_t aggregate = oriel_settings.aggregate.value, atomics = oriel_settings.atomics.value;
    if (depends_on_network() && aggregate == ORIEL_AUTO)
        aggregate = puts_need_target ? ORIEL_ON : ORIEL_AGGREGATE_STREAMS;
    if (depends_on_network() && atomics == ORIEL_ATOMICS_AUTO && atomics_need_target)
        atomics = ORIEL_ATOMICS_CPU;
    return (struct oriel_wanted_routes){aggregate == ORIEL_ON, aggregate == ORIEL_AGGREGATE_STREAMS,
                                        atomics == ORIEL_ATOMICS_CPU};
}

struct oriel_wanted_routes oriel_find_wanted_routes(const struct oriel_call *call) {
    if (!depends_on_network() || oriel_job.simulated_hosts || oriel_put_needs_target(call))
        return routes_for(true, true);
    return routes_for(false, oriel_settings.atomics.value == ORIEL_ATOMICS_AUTO &&
                                 oriel_atomic_needs_target(call));
}

bool oriel_routes_use_windows(struct oriel_wanted_routes wanted) {
    return !wanted.aggregation || !wanted.cpu_atomics || !oriel_job.can_be_served;
}

/* Simulated hosts have no network to try, so their routes are known before there is a heap. A
 * window that carries nothing need not keep them apart, and MPI makes a shared one much faster. */
enum oriel_heap_sharing oriel_wanted_heap_sharing(void) {
    if (oriel_settings.direct.value == ORIEL_OFF) return ORIEL_HEAP_UNSHARED;
    bool unused = oriel_job.simulated_hosts && !oriel_routes_use_windows(routes_for(true, true));
    return oriel_job.one_host || unused ? ORIEL_HEAP_SHARED_BY_ALL : ORIEL_HEAP_SHARED_BY_HOST;
}

void oriel_take_routes(const struct oriel_call *call, struct oriel_wanted_routes wanted) {
    if (!oriel_job.served && oriel_job.polls_mpi && !oriel_routes_use_windows(wanted))
        oriel_fail(call->site, "a PE cannot start its progress thread; raise ulimit -u, or set "
                               "ORIEL_PROGRESS=off");
    bool by_cpu = wanted.cpu_atomics && oriel_job.served;
    oriel_job.aggregates = wanted.aggregation && oriel_job.served;
    oriel_job.aggregates_streams = wanted.streams && oriel_job.served;
    if (by_cpu)
        oriel_segments[ORIEL_HEAP].cpu_atomics = oriel_segments[ORIEL_GLOBALS].cpu_atomics = true;
    oriel_job.mpi_writes_words = oriel_job.polls_mpi && !(by_cpu && oriel_job.aggregates);

    if (oriel_job.served || !oriel_job.polls_mpi || oriel_job.npes == 1 || oriel_job.pe != 0)
        return;
    static const char warning[] = "%s has no effect: it needs a progress thread on every PE";
    if (oriel_settings.atomics.value == ORIEL_ATOMICS_CPU)
        oriel_warn(call->site, warning, "ORIEL_ATOMICS=cpu");
    if (oriel_settings.aggregate.value == ORIEL_ON)
        oriel_warn(call->site, warning, "ORIEL_AGGREGATE=on");
    if (oriel_settings.aggregate.value == ORIEL_AGGREGATE_STREAMS)
        oriel_warn(call->site, warning, "ORIEL_AGGREGATE=streams");
}
