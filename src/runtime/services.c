#include "runtime/services.h"

#include "base/errors.h"
#include "base/progress.h"
#include "base/wait.h"
#include "contexts/fast_path.h"
#include "contexts/management.h"
#include "contexts/route.h"
#include "core/conditions.h"
#include "core/team.h"
#include "mpi-backend/ending.h"
#include "platform/preload.h"
#include "runtime/ending/exited_pes.h"
#include "runtime/ending/running_threads.h"
#include "runtime/lifecycle.h"
#include "runtime/profiling.h"
#include "tools/check/check.h"
#include "tools/check/races/modules.h"

static const struct oriel_services services = {
    .job = &oriel_job,
    .settings = &oriel_settings,
    .fail = oriel_fail,
    .attach = oriel_hook_attach,
    .call_continue = oriel_call_continue,
    .progress = oriel_progress,
    .register_module = oriel_check_register_module,
    .adopt_thread = oriel_hooks_adopt_thread,
    .mpi_acquire = oriel_user_mpi_init,
    .mpi_release = oriel_user_mpi_finalize,
    .mpi_released = oriel_mpi_user_finalized,
    .hooks_pause = oriel_hooks_pause,
    .hooks_resume = oriel_hooks_resume,
    .hooks_polled = oriel_hooks_polled,
    .submit_to_checker = oriel_submit_to_checker,
    .default_context = &oriel_default_context,
    .warn = oriel_warn,
    .debug = oriel_debug,
    .fail_not_running = oriel_fail_not_running,
    .allocate = oriel_allocate,
    .require_symmetric = oriel_require_symmetric,
    .world = oriel_world_group,
    .context_create = oriel_context_create,
    .condition_perform = oriel_condition_perform,
    .route_order = oriel_route_order,
    .fast_path_update = oriel_fast_path_update,
    .in_poller = oriel_in_poller,
    .hook_is_attached = oriel_hook_is_attached,
    .check_long_wait = oriel_check_long_wait,
    .at_most_threads_run = oriel_at_most_threads_run,
    .now_ns = oriel_now_ns,
    .sleep_ns = oriel_sleep_ns,
    .wait_prepare_sleep = oriel_wait_prepare_sleep,
    .modules_thread_hooks = oriel_modules_thread_hooks,
    .hooks_call_concurrently = &oriel_hooks_call_concurrently,
    .command = oriel_platform_command,
    .route_of = oriel_route_of,
    .locate = oriel_locate,
    .stack_homes = oriel_stack_homes,
    .inspect_code = oriel_inspect_code,
    .look_up_codes = oriel_look_up_codes,
    .code_frames = oriel_code_frames,
    .profiling_origin = oriel_profiling_origin,
    .profiling_pass = oriel_profiling_pass,
};

const struct oriel_services *shmemx_oriel_services(const char *version) {
    if (strcmp(version, ORIEL_VERSION) != 0)
        oriel_fail((struct oriel_site){.routine = "shmem_init"},
                   "liboriel is version %s, but one of its companion libraries is %s; install them "
                   "together",
                   ORIEL_VERSION, version);
    return &services;
}
