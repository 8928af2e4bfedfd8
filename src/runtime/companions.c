#include "runtime/companions.h"

#include "base/errors.h"
#include "base/program_threads.h"
#include "base/progress.h"
#include "base/wait.h"
#include "contexts/fast_path.h"
#include "contexts/management.h"
#include "contexts/route.h"
#include "core/conditions.h"
#include "core/team.h"
#include "mpi-backend/ending.h"
#include "runtime/ending/exited_pes.h"
#include "runtime/lifecycle.h"
#include "runtime/tools/loader.h"

static const struct oriel_site loading = {.routine = "shmem_init"};

static void register_module(struct oriel_module *module, bool present) {
    const char *problem = oriel_tools_load_checker();
    if (problem) oriel_fail(loading, "the program was built with oshcc --check, but %s", problem);
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_MODULE, .module = {module, present}});
}

static void attach_tasks(const struct oriel_hook *hook, bool (*can_suspend)(void),
                         bool (*run_poller)(bool (*poller)(void))) {
    oriel_job.calls_concurrently = true;
    oriel_progress_run_through(run_poller);
    oriel_hooks_set_suspender(can_suspend);
    oriel_hook_attach(ORIEL_HOOK_TASKS, hook);
}

static const struct oriel_core core = {
    .job = &oriel_job,
    .allocate = oriel_allocate,
    .register_module = register_module,
    .mpi_acquire = oriel_user_mpi_init,
    .mpi_release = oriel_user_mpi_finalize,
    .mpi_released = oriel_mpi_user_finalized,
    .attach_tasks = attach_tasks,
    .call_continue = oriel_call_continue,
    .hooks_pause = oriel_hooks_pause,
    .hooks_resume = oriel_hooks_resume,
    .hooks_polled = oriel_hooks_polled,
    .hooks_notify = oriel_hooks_notify,
    .fast_path_update = oriel_fast_path_update,
    .settings = &oriel_settings,
    .fail = oriel_fail,
    .warn = oriel_warn,
    .debug = oriel_debug,
    .fail_not_running = oriel_fail_not_running,
    .default_context = &oriel_default_context,
    .world = oriel_world_group,
    .require_symmetric = oriel_require_symmetric,
    .context_create = oriel_context_create,
    .condition_perform = oriel_condition_perform,
    .route_order = oriel_route_order,
    .progress = oriel_progress,
    .in_poller = oriel_in_poller,
    .check_long_wait = oriel_check_long_wait,
    .adopt_thread = oriel_adopt_thread,
    .at_most_threads_run = oriel_at_most_threads_run,
    .now_ns = oriel_now_ns,
    .sleep_ns = oriel_sleep_ns,
    .wait_prepare_sleep = oriel_wait_prepare_sleep,
};

const struct oriel_core *shmemx_oriel_services(const char *version) {
    if (strcmp(version, ORIEL_INTERFACE_VERSION) != 0)
        oriel_fail(loading,
                   "liboriel is version %s, but a part of the program was built for %s. If it was "
                   "built with oshcc --check, build it again; otherwise install all of Oriel's "
                   "libraries together",
                   ORIEL_INTERFACE_VERSION, version);
    return &core;
}

void shmemx_oriel_not_portable(const char *routine, const void *caller, const char *advice) {
    oriel_not_portable((struct oriel_site){routine, caller}, "OpenSHMEM 1.6 has no such routine",
                       advice);
}
