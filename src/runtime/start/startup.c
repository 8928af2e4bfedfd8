#include "runtime/start/startup.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/segments.h"
#include "base/settings.h"
#include "collectives/host_memory.h"
#include "collectives/select.h"
#include "contexts/management.h"
#include "core/heap.h"
#include "core/team.h"
#include "direct/host_sync.h"
#include "mpi-backend/ending.h"
#include "mpi-backend/runtime.h"
#include "platform/platform.h"
#include "runtime/ending/host_status.h"
#include "runtime/ending/remote_status.h"
#include "runtime/ending/timeout.h"
#include "runtime/start/info.h"
#include "runtime/start/job_setup.h"
#include "runtime/start/limit_signals.h"
#include "runtime/start/network_setup.h"
#include "runtime/start/segment_setup.h"
#include "runtime/start/signal_mask.h"
#include "runtime/start/start_mark.h"
#include "runtime/start/window_setup.h"

#include <stdlib.h>

static bool share_globals(void) {
    struct oriel_share share;
    return oriel_settings.direct.value != ORIEL_OFF && oriel_platform_share_data(&share);
}

/* Before main, the program has no threads to disturb, and has touched little of its bss. */
__attribute__((constructor)) static void share_globals_early(void) {
    oriel_settings_read();
    struct oriel_launch launch = oriel_mpi_launch();
    if (launch.known && !launch.alone) share_globals();
    oriel_timeout_start();
}

/* MPI's thread level is fixed before MPI can say where the PEs are, so this goes by the launcher.
 */
static bool may_need_mpi_path(void) {
    struct oriel_launch launch = oriel_mpi_launch();
    return !launch.alone && !(launch.one_host && share_globals() && oriel_sharing_is_likely());
}

static int mpi_level_for(int thread_level, int hooks_level, bool may_need_rma) {
    uint64_t progress = oriel_settings.progress.value;
    if (progress == ORIEL_ON || (progress == ORIEL_AUTO && may_need_rma))
        return SHMEM_THREAD_MULTIPLE;
    return hooks_level > thread_level ? hooks_level : thread_level;
}

struct oriel_needs oriel_needs_of_hooks(void) {
    struct oriel_needs least = {.heap_bytes = oriel_settings.symmetric_size.value};
    return oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_PREPARE, .needs = least}).needs;
}

int oriel_start_mpi_for_user(int *argc, char ***argv, int required, int *provided) {
    if (!oriel_mpi_running() && !oriel_mpi_starting()) oriel_settings_read();
    /* The level that shmem_init_thread will ask for is not known yet. */
    int level = SHMEM_THREAD_MULTIPLE;
    if (oriel_settings.progress.value == ORIEL_OFF && !oriel_mpi_running())
        level = oriel_needs_of_hooks().thread_level;
    bool may_need_rma = may_need_mpi_path();
    struct oriel_saved_mask saved = {0};
    if (!oriel_mpi_starting()) oriel_mask_signals_for_start(&saved);
    int code = oriel_mpi_user_init(argc, argv, required, provided, level, may_need_rma);
    oriel_restore_signal_mask(&saved);
    return code;
}

__attribute__((constructor(101))) static void redirect_mpi_init(void) {
    oriel_settings_read();
    if (oriel_settings.redirect_mpi_init.value) oriel_mpi_redirect_init(oriel_start_mpi_for_user);
}

static void start_mpi(const struct oriel_call *call, int thread_level, int hooks_level) {
    if (oriel_mpi_ended())
        oriel_fail(call->site, "MPI has been finalized, and cannot start again; call MPI_Finalize "
                               "after the last shmem_init");
    bool may_need_rma = may_need_mpi_path();
    /* What is probably a lone process must not lose its threads for the sake of windows. */
    int least_level = oriel_mpi_launch().known ? SHMEM_THREAD_SINGLE : thread_level;
    int provided = oriel_mpi_start(mpi_level_for(thread_level, hooks_level, may_need_rma),
                                   least_level, may_need_rma);
    oriel_mpi_await_restart();
    struct oriel_placing placing = oriel_mpi_connect();
    oriel_job.mpi_thread_level = provided;
    oriel_job.thread_level = thread_level < provided ? thread_level : provided;
    oriel_job.pe = placing.pe;
    oriel_job.npes = placing.npes;
    oriel_job_set_host(&placing);
    oriel_job.polls_mpi = true;
    oriel_job.served = oriel_job.aggregates = oriel_job.aggregates_streams = false;
    oriel_job.crowded = true; /* until the cores are counted */
}

void oriel_start(const struct oriel_call *call, int thread_level, int hooks_level) {
    oriel_mark_start();
    struct oriel_saved_mask saved;
    oriel_mask_signals_for_start(&saved);
    oriel_limit_signals_catch();
    start_mpi(call, thread_level, hooks_level);
    oriel_limit_signals_catch();
    oriel_teams_start();
    oriel_job_setup(call);
    oriel_segments_start(call);
    void *for_sync = oriel_segments[ORIEL_HEAP].reach
                         ? oriel_host_memory(call, oriel_host_group(), oriel_host_sync_bytes())
                         : NULL;
    oriel_host_sync_start(for_sync);
    /* Without that memory, collectives go through MPI. */
    oriel_job.polls_mpi = !for_sync || !oriel_segments[ORIEL_HEAP].mapped_by_all ||
                          !oriel_segments[ORIEL_GLOBALS].mapped_by_all;
    oriel_teams_use_shared_memory(call);
    oriel_heap_start(call);
    oriel_contexts_start(oriel_world_group());
    oriel_host_status_start(call);
    if (oriel_job.polls_mpi && !oriel_host_status_covers_job()) oriel_remote_status_start(call);
    oriel_network_prepare();
    struct oriel_wanted_routes routes = oriel_find_wanted_routes(call);
    int windows = oriel_windows_start(call, oriel_routes_use_windows(routes));
    oriel_contexts_use_windows(windows);
    oriel_network_start(call, routes);
    oriel_restore_signal_mask(&saved);
    oriel_limit_signals_started();
    oriel_print_info(call->site, windows);
}

void oriel_stop(const struct oriel_call *call) {
    oriel_contexts_retire(call, NULL);
    oriel_network_drain(call);
    oriel_remote_status_drain(call);
    oriel_team_barrier(call, oriel_exit_team());
    oriel_network_stop(call);
    oriel_remote_status_stop(call);
    oriel_host_status_stop();
    oriel_heap_stop();
    oriel_segments_stop();
    oriel_host_sync_stop();
    oriel_teams_stop();
    oriel_mpi_disconnect();
    oriel_limit_signals_stop();
    free(oriel_job.host_members);
    oriel_job.host_members = NULL;
}
