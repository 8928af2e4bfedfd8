#include "runtime/lifecycle.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/progress.h"
#include "base/settings.h"
#include "collectives/select.h"
#include "contexts/fast_path.h"
#include "contexts/management.h"
#include "core/team.h"
#include "messages/messages.h"
#include "mpi-backend/backend.h"
#include "mpi-backend/ending.h"
#include "mpi-backend/runtime.h"
#include "platform/process_exit.h"
#include "runtime/ending/abort.h"
#include "runtime/ending/exited_pes.h"
#include "runtime/ending/global_exit.h"
#include "runtime/ending/host_status.h"
#include "runtime/ending/last_thread.h"
#include "runtime/ending/process_exit.h"
#include "runtime/ending/timeout.h"
#include "runtime/start/other_libraries.h"
#include "runtime/start/startup.h"
#include "runtime/tools/loader.h"

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* held to start and to stop */
static atomic_int depth;
/* The finalize that start_pes has promised, or a hook has postponed. Its routine is NULL if none.
 */
static struct oriel_site finalize_at_exit;

static void finalize_implicitly(void);
static void stop_unfinalized(void);

static bool starts_or_stops(void) {
    if (pthread_mutex_trylock(&mutex)) return true;
    pthread_mutex_unlock(&mutex);
    return false;
}

static const struct oriel_exit_actions exit_actions = {finalize_implicitly, stop_unfinalized,
                                                       starts_or_stops};

static void stop(const struct oriel_call *call) {
    pthread_mutex_lock(&mutex);
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_STOP, .call = call});
    oriel_timeout_release_sigterm();
    oriel_job.phase = ORIEL_FINALIZED;
    oriel_fast_path_update();
    oriel_stop(call);
    depth = 0;
    finalize_at_exit.routine = NULL;
    pthread_mutex_unlock(&mutex);
}

static void perform_finalize(struct oriel_call *call) {
    const struct oriel_finalize_call *c = (const void *)call;
    if (c->last) oriel_contexts_quiet_all(call);
    if (!c->repeated) oriel_await_all_finalizes(call, c->last);
    oriel_team_barrier(call, oriel_world()); /* fails if a broadcast's message was never taken */
}

static void finish_last_finalize(struct oriel_finalize_call *c) {
    while (oriel_messages_drain(&c->call)) {
        c->call.next_hook = 0;
        c->repeated = true;
        c->may_postpone = false;
        oriel_submit(&c->call);
    }
    oriel_await_all_exits(&c->call); /* a PE with an unmatched shmem_init comes from its exit */
    stop(&c->call);
}

void oriel_finalize(struct oriel_site site) {
    if (oriel_is_forked_child() || oriel_global_exit_skips_call()) return;
    if (oriel_job.phase == ORIEL_FINALIZED) {
        oriel_not_portable(site, "OpenSHMEM has already been finalized", "remove the call");
        return;
    }
    oriel_require_running(site);
    oriel_refuse_other_libraries(site); /* those loaded since the start */
    struct oriel_finalize_call c = {
        {ORIEL_CALL_FINALIZE, .site = site, .perform = perform_finalize}, .last = depth == 1};
    /* If MPI is the program's, it ends before the process does. */
    c.may_postpone = c.last && !finalize_at_exit.routine && oriel_mpi_owned();
    oriel_submit(&c.call);
    if (c.postponed) {
        finalize_at_exit = site;
        return;
    }
    if (!c.last) {
        depth--;
        return;
    }
    finish_last_finalize(&c);
    /* From here on, no other PE can ask for a flush before it ends the job. */
    oriel_platform_flush_streams();
    oriel_watch_exit(&exit_actions); /* for libraries loaded since the start */
}

static void finalize_implicitly(void) {
    if (!finalize_at_exit.routine) return;
    depth = 1;
    oriel_finalize(finalize_at_exit);
}

static void stop_unfinalized(void) {
    struct oriel_call call = {ORIEL_CALL_INIT, .site = {.routine = "exit"}};
    if (oriel_in_poller())
        oriel_fail(call.site,
                   "called by a message's handler; use shmem_global_exit to end the job");
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_UNFINALIZED, .call = &call});
    oriel_contexts_quiet_all(&call);
    oriel_await_all_exits(&call);
    while (oriel_messages_drain(&call)) continue;
    stop(&call);
}

static void abort_job(int status) { oriel_end_job(status, false); }

/* The profile needs MPI, which the thread that flushes may not call. */
static void check_for_exit(void) {
    if (oriel_host_status_request().kind == ORIEL_REQUEST_GLOBAL_EXIT)
        oriel_hooks_global_exit(false);
}

/* Before anything else can fail: a routine may be called before shmem_init. */
__attribute__((constructor(101))) static void register_fatal_handlers(void) {
    oriel_job.pe = oriel_mpi_launch().pe;
    oriel_fatal_handlers = (struct oriel_fatal_handlers){
        .abort_job = abort_job,
        .check_for_exit = check_for_exit,
        .check_long_wait = oriel_check_long_wait,
        .check_awaited_members = oriel_check_awaited_members,
    };
    oriel_settings_read();
    /* Another OpenSHMEM's shmem_init may come first, and then Oriel is never called. */
    oriel_refuse_other_libraries((struct oriel_site){.routine = "start-up"});
    oriel_tools_load_early(); /* a checked program may crash or err before shmem_init */
    oriel_watch_last_thread();
    oriel_watch_streams(); /* before the program's constructors */
}

static void start(struct oriel_site site, int thread_level) {
    struct oriel_call call = {ORIEL_CALL_INIT, .site = site};
    const char *complaint = oriel_settings_read();
    if (!complaint) complaint = oriel_mpi_check_settings();
    if (complaint) oriel_fail(site, "%s", complaint);
    oriel_refuse_other_libraries(site);
    oriel_tools_require_wanted(site);
    struct oriel_needs needs = oriel_needs_of_hooks();
    oriel_settings.symmetric_size.value = needs.heap_bytes;
    oriel_start(&call, thread_level, needs.thread_level);
    oriel_watch_exit(&exit_actions);
    oriel_job.phase = ORIEL_RUNNING;
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_START, site, .call = &call});
    if (needs.sigterm_timeout) oriel_timeout_catch_sigterm(!needs.sigterm_lets_run);
    if (oriel_job.pe == 0 && oriel_settings_use_open_mpis_heap_size())
        oriel_not_portable(site, "SHMEM_SYMMETRIC_HEAP_SIZE is Open MPI's name",
                           "set SHMEM_SYMMETRIC_SIZE");
    oriel_fast_path_update();
    oriel_hooks_notify((struct oriel_event){ORIEL_EVENT_STARTED, site, .call = &call});
}

int oriel_init_thread(struct oriel_site site, int requested, int *provided) {
    if (oriel_global_exit_skips_call()) {
        if (provided) *provided = oriel_job.thread_level;
        return 0;
    }
    if (oriel_in_poller())
        oriel_fail(site, "called by a message's handler, which may not initialize or finalize");
    if (requested < SHMEM_THREAD_SINGLE || requested > SHMEM_THREAD_MULTIPLE)
        oriel_fail(site, "requested is %d, which is none of the SHMEM_THREAD_* levels", requested);
    pthread_mutex_lock(&mutex);
    if (depth++ == 0) start(site, requested);
    int level = requested < oriel_job.mpi_thread_level ? requested : oriel_job.mpi_thread_level;
    if (level > oriel_job.thread_level) oriel_job.thread_level = level;
    if (provided) *provided = oriel_job.thread_level;
    pthread_mutex_unlock(&mutex);
    return 0;
}

void oriel_init(struct oriel_site site) { oriel_init_thread(site, SHMEM_THREAD_SINGLE, NULL); }

void oriel_start_pes(struct oriel_site site, int ignored) {
    (void)ignored;
    if (finalize_at_exit.routine && oriel_job.phase == ORIEL_RUNNING) return;
    finalize_at_exit = (struct oriel_site){.routine = "exit"};
    oriel_init(site);
}

int oriel_user_mpi_init(int *argc, char ***argv, int required, int *provided) {
    int code = oriel_start_mpi_for_user(argc, argv, required, provided);
    oriel_watch_exit(&exit_actions);
    return code;
}

int oriel_user_mpi_finalize(void) {
    return oriel_mpi_user_finalize(oriel_job.phase == ORIEL_RUNNING);
}
