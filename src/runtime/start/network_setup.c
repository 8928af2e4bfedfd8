#include "runtime/start/network_setup.h"

#include "base/errors.h"
#include "base/progress_thread.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "contexts/route.h"
#include "core/team.h"
#include "mpi-backend/staging.h"
#include "net/bulk.h"
#include "net/heartbeat.h"
#include "net/hosts.h"
#include "net/operations.h"

#include <stdlib.h>

static enum oriel_work poll(bool waiting) {
    enum oriel_work channel = oriel_channel_poll(&oriel_operations, waiting);
    enum oriel_work bulk = oriel_bulk_poll();
    return channel > bulk ? channel : bulk;
}

static bool tick(void) {
    oriel_heartbeat_if_due();
    return oriel_channel_advance(&oriel_operations, false);
}

/* This is also a barrier, so no record comes before its receiver is ready. */
static void find_hosts(const struct oriel_call *call) {
    int lowest = oriel_hosts.lowest;
    int *lowest_by_pe = oriel_allocate((size_t)oriel_job.npes, sizeof lowest);
    oriel_group_gather(call, oriel_world_group(), lowest_by_pe, &lowest, sizeof lowest);
    oriel_hosts_learn(lowest_by_pe);
    free(lowest_by_pe);
}

void oriel_network_prepare(void) {
    static const struct oriel_network_poller poller = {poll, tick, oriel_mpi_in_use};
    if (!oriel_job.polls_mpi) return;
    oriel_operations_start();
    oriel_bulk_start();
    oriel_progress_set_network(&poller);
}

void oriel_network_start(const struct oriel_call *call, struct oriel_wanted_routes routes) {
    bool forced = oriel_settings.progress.value == ORIEL_ON;
    bool wanted = forced || (oriel_job.polls_mpi && oriel_job.npes > 1);
    bool runs = wanted && oriel_progress_start_thread();
    if (forced && !runs && oriel_job.pe == 0)
        oriel_warn(call->site, "ORIEL_PROGRESS=on has no effect: MPI gives no MPI_THREAD_MULTIPLE");
    oriel_job.served = oriel_group_all(call, oriel_world_group(), runs && oriel_job.polls_mpi);
    oriel_take_routes(call, routes);
    if (oriel_job.polls_mpi) find_hosts(call);
    oriel_heartbeat_start();
}

void oriel_network_drain(const struct oriel_call *call) {
    oriel_route_complete(call, &oriel_default_context);
    oriel_bulk_drain(call);
    oriel_heartbeat_stop(call);
}

void oriel_network_stop(const struct oriel_call *call) {
    oriel_bulk_stop(call);
    oriel_progress_stop_thread();
    oriel_progress_stop();
    if (oriel_job.polls_mpi) oriel_channel_stop(call, &oriel_operations);
    oriel_stream_release(&oriel_default_context.stream);
    oriel_completion_release(&oriel_default_context.completion);
    oriel_hosts_stop();
    oriel_staging_reset();
}
