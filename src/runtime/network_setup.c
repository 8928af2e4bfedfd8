#include "runtime/network_setup.h"

#include "base/errors.h"
#include "base/progress_thread.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "contexts/route.h"
#include "core/team.h"
#include "mpi-backend/staging.h"
#include "net/heartbeat.h"
#include "net/operations.h"

static enum oriel_work poll(bool waiting) { return oriel_channel_poll(&oriel_operations, waiting); }

static bool tick(void) {
    oriel_heartbeat_if_due();
    return oriel_channel_advance(&oriel_operations, false);
}

void oriel_network_start(const struct oriel_call *call) {
    static const struct oriel_network_poller poller = {poll, tick, oriel_mpi_in_use};
    if (oriel_job.polls_mpi) {
        oriel_operations_start();
        oriel_progress_set_network(&poller);
    }
    bool forced = oriel_settings.progress.value == ORIEL_ON;
    bool wanted = forced || (oriel_job.polls_mpi && oriel_job.npes > 1);
    bool runs = wanted && oriel_progress_start_thread();
    if (forced && !runs && oriel_job.pe == 0)
        oriel_warn(call->site, "ORIEL_PROGRESS=on has no effect: MPI gives no MPI_THREAD_MULTIPLE");
    /* This also keeps every PE until all are ready. */
    oriel_job.served = oriel_group_all(call, oriel_world_group(), runs && oriel_job.polls_mpi);
    oriel_heartbeat_start();
}

void oriel_network_drain(const struct oriel_call *call) {
    oriel_route_complete(call, &oriel_default_context);
    oriel_heartbeat_stop(call);
}

void oriel_network_stop(const struct oriel_call *call) {
    oriel_progress_stop_thread();
    oriel_progress_stop();
    if (oriel_job.polls_mpi) oriel_channel_stop(call, &oriel_operations);
    oriel_stream_release(&oriel_default_context.stream);
    oriel_staging_reset();
}
