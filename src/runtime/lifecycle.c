#include "runtime/lifecycle.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/progress.h"
#include "base/settings.h"
#include "base/wait.h"
#include "check/check.h"
#include "collectives/select.h"
#include "contexts/fast_path.h"
#include "contexts/management.h"
#include "core/team.h"
#include "direct/host_sync.h"
#include "mpi-backend/runtime.h"
#include "net/operation_records.h"
#include "net/operations.h"
#include "platform/platform.h"
#include "runtime/abort.h"
#include "runtime/profiling.h"
#include "runtime/startup.h"

#include <stdlib.h>
#include <unistd.h>

enum { EXIT_PATIENCE_SECONDS = 10 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* held to start and to stop */
static atomic_int depth;
static bool finalizes_at_exit; /* start_pes promises that */
static pid_t owner;            /* a forked child is no PE */
static bool process_ending;
static int exit_status;

static void set_phase(enum oriel_phase phase) {
    oriel_job.phase = phase;
    oriel_fast_path_update();
}

static void stop(const struct oriel_call *call) {
    pthread_mutex_lock(&mutex);
    oriel_hooks_stop(call);
    set_phase(ORIEL_FINALIZED);
    oriel_stop(call);
    depth = 0;
    pthread_mutex_unlock(&mutex);
    if (process_ending) oriel_mpi_end();
}

static void perform_finalize(struct oriel_call *call) {
    if (((struct oriel_finalize_call *)call)->last) oriel_contexts_quiet_all(call);
    oriel_team_barrier(call, oriel_world());
}

static void finish_last_finalize(struct oriel_finalize_call *c) {
    while (oriel_hooks_drain(&c->call)) {
        c->call.next_hook = 0;
        c->repeated = true;
        oriel_submit(&c->call);
    }
    /* A PE with an unmatched shmem_init comes to this meeting from its exit. */
    oriel_group_sync(&c->call, &oriel_exit_team()->group);
    stop(&c->call);
}

void oriel_finalize(struct oriel_site site) {
    if (oriel_job.phase == ORIEL_EXITING || (owner && getpid() != owner)) return;
    oriel_require_running(site);
    struct oriel_finalize_call c = {
        {ORIEL_CALL_FINALIZE, .site = site, .perform = perform_finalize}, .last = depth == 1};
    oriel_submit(&c.call);
    if (c.last)
        finish_last_finalize(&c);
    else
        depth--;
}

/* MPI cannot start twice, so it ends only with the process. */
static void at_exit(int status) {
    if (getpid() != owner || oriel_job.phase == ORIEL_EXITING) return;
    process_ending = true;
    exit_status = status;
    if (oriel_job.phase != ORIEL_RUNNING) {
        oriel_mpi_end();
    } else if (finalizes_at_exit && status == 0) {
        depth = 1;
        oriel_finalize((struct oriel_site){.routine = "exit"});
    }
}

/* Runs after the program's own exit handlers and destructors, which may yet finalize. */
__attribute__((destructor)) static void after_exit_handlers(void) {
    if (getpid() != owner) return;
    if (oriel_job.phase == ORIEL_EXITING) oriel_finish_global_exit();
    if (oriel_job.phase != ORIEL_RUNNING) return;
    if (exit_status != 0) oriel_abort_job(exit_status);
    /* Many programs leave out shmem_finalize. That is harmless if all PEs do. */
    struct oriel_call call = {ORIEL_CALL_INIT, .site = {.routine = "exit"}};
    if (oriel_in_poller())
        oriel_fail(call.site,
                   "called by a message's handler; use shmem_global_exit to end the job");
    fflush(NULL);
    oriel_wait_set_deadline(EXIT_PATIENCE_SECONDS,
                            "this PE is exiting without shmem_finalize while others still run; "
                            "call shmem_finalize on every PE, or shmem_global_exit on one");
    oriel_team_barrier(&call, oriel_exit_team());
    oriel_wait_set_deadline(0, NULL);
    oriel_hooks_drain(&call);
    process_ending = true;
    stop(&call);
}

static void hear_exit_notice(const struct oriel_record *record, struct oriel_reply *reply);

static void check_for_exit(void) {
    if (oriel_host_exit_announced()) oriel_hear_global_exit();
}

/* Before anything else can fail: a routine may be called before shmem_init. */
__attribute__((constructor(101))) static void register_fatal_handlers(void) {
    oriel_job.pe = oriel_mpi_launch().pe;
    oriel_operations.inbox.kinds[ORIEL_FIRST_REGISTERED_KIND].apply = hear_exit_notice;
    oriel_fatal_handlers = (struct oriel_fatal_handlers){
        .abort_job = oriel_runtime_abort,
        .call_during_exit = oriel_finish_global_exit,
        .check_for_exit = check_for_exit,
        .source_line = oriel_check_line,
    };
}

void oriel_watch_exit(void) {
    if (!owner) oriel_platform_at_exit(at_exit);
    owner = getpid();
}

static void start(struct oriel_site site, int thread_level) {
    struct oriel_call call = {ORIEL_CALL_INIT, .site = site};
    const char *complaint = oriel_settings_read();
    if (complaint) oriel_fail(site, "%s", complaint);
    oriel_profiling_require(site);
    oriel_check_attach();
    oriel_start(&call, thread_level);
    oriel_watch_exit();
    oriel_job.phase = ORIEL_RUNNING;
    oriel_hooks_start(&call);
    oriel_fast_path_update();
}

int oriel_init_thread(struct oriel_site site, int requested, int *provided) {
    if (oriel_job.phase == ORIEL_EXITING) oriel_finish_global_exit();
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
    if (finalizes_at_exit && oriel_job.phase == ORIEL_RUNNING) return;
    finalizes_at_exit = true;
    oriel_init(site);
}

void oriel_hear_global_exit(void) {
    fflush(NULL);
    oriel_hooks_global_exit(false);
}

/* A task's exit happens on its own worker, even where its other calls are offloaded. */
static bool may_call_mpi(void) {
    return !oriel_hook_is_attached(ORIEL_HOOK_TASKS) ||
           oriel_job.mpi_thread_level == SHMEM_THREAD_MULTIPLE || oriel_mpi_on_main_thread();
}

static void hear_exit_notice(const struct oriel_record *record, struct oriel_reply *reply) {
    (void)record;
    (void)reply;
    if (!oriel_in_poller()) oriel_hear_global_exit();
}

static void announce_exit_remotely(void) {
    static struct oriel_stream stream;
    struct oriel_outgoing notice = {.record.kind = ORIEL_FIRST_REGISTERED_KIND,
                                    .urgency = ORIEL_SEND_NOW};
    for (; notice.pe < oriel_job.npes; notice.pe++)
        if (notice.pe != oriel_job.pe)
            oriel_channel_try_append(&oriel_operations, &stream, &notice);
}

void oriel_finish_global_exit(void) {
    /* PEs that are inside the library, or have a progress thread, flush their own output. */
    oriel_host_announce_exit();
    if (oriel_job.polls_mpi && may_call_mpi()) announce_exit_remotely();
    oriel_hooks_global_exit(true);
    oriel_abort_job(exit_status);
}

void oriel_global_exit(struct oriel_site site, int status) {
    oriel_require_running(site);
    exit_status = status;
    set_phase(ORIEL_EXITING);
    if (process_ending) oriel_finish_global_exit();
    exit(status); /* runs the program's exit handlers, and then after_exit_handlers */
}
