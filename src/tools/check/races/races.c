/* Starts and stops race detection, and decides how much of the program's order it can follow. */
#include "tools/check/races/races.h"

#include "base/parse.h"
#include "core/team.h"
#include "tools/check/races/actors.h"
#include "tools/check/races/buffers.h"
#include "tools/check/races/calls.h"
#include "tools/check/races/modules.h"
#include "tools/check/races/mpi_sync.h"
#include "tools/check/races/pending.h"
#include "tools/check/races/private_cells.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/imports.h"

/* Ways for threads to synchronize that liboriel_check has no wrapper for. */
static bool is_unfollowed_by_threads(const char *name) {
    static const char *const prefixes[] = {
        "GOMP_taskloop",
        "GOMP_doacross",
        "GOMP_cancel",
        "GOMP_parallel_reductions",
        "GOMP_workshare_task_reduction",
        "GOMP_sections2",
        "GOMP_teams",
        "GOMP_target",
        "GOMP_scope_start",
        "GOMP_taskwait_depend_nowait",
        "omp_fulfill_event",
        "_ZNSt10_Sp_locker", /* std::atomic_load of a shared_ptr */
        "_ZSt25notify_all_at_thread_exit",
        "_ZNSt13__future_base13_State_baseV211_Make_ready", /* ..._at_thread_exit */
        "__kmpc_",
        "_ZNSt3__1",
        "mtx_",
        "pthread_tryjoin",
        "pthread_timedjoin",
        "pthread_rwlock_clock",
        "sem_clockwait",
        NULL};
    return oriel_has_any_prefix(name, prefixes);
}

/* NULL if nothing does. */
static const char *what_prevents_detection(const struct oriel_call *call) {
    if (oriel_slot_count() <= ORIEL_MAIN_SLOT) return "races: the job has over 4,096 PEs";
    if (!oriel_runtime.job->one_host && !oriel_runtime.job->served)
        return "races: between hosts, finding them needs a progress thread on every PE";
    if (!oriel_histories_start(call))
        return "races: a host cannot map a shadow of the symmetric memory; lower "
               "SHMEM_SYMMETRIC_SIZE";
    return NULL;
}

void oriel_races_start(const struct oriel_call *call) {
    const char *obstacle = what_prevents_detection(call);
    if (obstacle) {
        oriel_unchecked(obstacle, NULL);
        return;
    }
    bool instrumented = oriel_modules_are_instrumented();
    if (oriel_some_module_is_only_linked())
        oriel_unchecked("loads and stores: --check was given when linking, but not when compiling",
                        NULL);
    if (instrumented && !ORIEL_WRAPS_CALLS)
        oriel_unchecked("races between a PE's threads, and accesses by the C library's routines: "
                        "this system's linker cannot redirect calls",
                        NULL);
    oriel_actors_start(instrumented && ORIEL_WRAPS_CALLS);
    if (instrumented && oriel_inspect_imports(is_unfollowed_by_threads))
        oriel_actors_merge("races that depend on which of a PE's threads acts: the program uses "
                           "threading constructs that the checker does not follow");
    oriel_pending_start();
    oriel_private_cells_start();
    oriel_queries_start();
    oriel_mpi_sync_start(call);
    oriel_modules_start();
    oriel_runtime.sync(call, oriel_runtime.world);
}

void oriel_races_note_gaps(void) {
    if (!oriel_host_flags) return;
    if (oriel_modules.overflowed)
        oriel_unchecked("loads and stores of some libraries: over 256 were built with --check",
                        NULL);
    if (oriel_own_history()->header->lost)
        oriel_unchecked("races with old accesses: a PE's history overflowed between two barriers",
                        NULL);
}

void oriel_races_stop(const struct oriel_call *call) {
    if (!oriel_host_flags) return;
    oriel_mpi_sync_stop();
    oriel_modules_stop();
    oriel_races_note_gaps();
    oriel_queries_stop(call);
    oriel_buffers_stop();
    oriel_calls_stop();
    oriel_pending_stop();
    oriel_actors_stop();
    oriel_histories_stop(oriel_modules_exist());
}

/* A handler runs on any thread, in the middle of whatever that does, so it has no actor. */
void oriel_races_handler_registered(void) {
    if (!oriel_host_flags) return;
    oriel_actors_merge("races that depend on which of a PE's threads or handlers acts: the program "
                       "uses active messages");
}

void oriel_races_handler_begins(int pe) {
    if (oriel_host_flags) oriel_actor_receive(pe);
}

void oriel_races_handler_ended(int pe) {
    if (oriel_host_flags) oriel_actor_send(pe);
}

void oriel_races_pointer_taken(void) {
    if (!oriel_host_flags) return;
    oriel_host_flags->pointers_taken = true;
    if (!oriel_modules_are_instrumented()) {
        oriel_unchecked("accesses through shmem_ptr, and the order that they make: the program was "
                        "not compiled with --check",
                        NULL);
        oriel_host_flags->unseen |= ORIEL_UNSEEN_FLAGS;
    }
    oriel_modules_cover_mates();
}
