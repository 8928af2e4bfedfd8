#include "tasks/workers.h"

#include "tasks/idle.h"
#include "tasks/scheduler.h"
#include "tasks/scopes.h"
#include "tasks/watch.h"
#include "tasks/worker_contexts.h"

#include <stdlib.h>

struct oriel_runtime oriel_runtime = {
    .inbox = {.resumed.mutex = PTHREAD_MUTEX_INITIALIZER, .fresh.mutex = PTHREAD_MUTEX_INITIALIZER},
};

static pthread_mutex_t life_cycle_mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_stopped;

static bool choose_offload(struct oriel_site site) {
    const struct oriel_job *job = oriel_core->job;
    uint64_t wanted = oriel_core->settings->task_comm.value;
    bool direct_is_safe = job->wholly_direct || job->mpi_thread_level == SHMEM_THREAD_MULTIPLE;
    if (wanted == ORIEL_TASK_COMM_DIRECT && !direct_is_safe)
        oriel_core->fail(site, "ORIEL_TASK_COMM is direct, which needs MPI_THREAD_MULTIPLE, but "
                               "MPI runs at a lower level: set it to auto or offload");
    return wanted == ORIEL_TASK_COMM_OFFLOAD || !direct_is_safe;
}

static void init_worker(struct oriel_worker *worker, int id) {
    *worker = (struct oriel_worker){.id = id, .victim = id, .poll.stride = 1, .idle = id > 0};
    oriel_deque_init(&worker->deque);
    pthread_mutex_init(&worker->inbox.resumed.mutex, NULL);
    pthread_mutex_init(&worker->inbox.fresh.mutex, NULL);
    pthread_mutex_init(&worker->sleep_mutex, NULL);
    pthread_cond_init(&worker->wake, NULL);
}

static void destroy_worker(struct oriel_worker *worker) {
    oriel_fibers_free(worker);
    oriel_deque_destroy(&worker->deque);
    pthread_mutex_destroy(&worker->inbox.resumed.mutex);
    pthread_mutex_destroy(&worker->inbox.fresh.mutex);
    pthread_mutex_destroy(&worker->sleep_mutex);
    pthread_cond_destroy(&worker->wake);
}

void oriel_workers_prepare(struct oriel_site site) {
    struct oriel_runtime *runtime = &oriel_runtime;
    const struct oriel_job *job = oriel_core->job;
    uint64_t wanted = oriel_core->settings->workers.value;
    int count = wanted ? (int)wanted : job->cores;

    runtime->workers = aligned_alloc(ORIEL_TASK_CACHE_LINE, count * sizeof *runtime->workers);
    if (!runtime->workers) oriel_core->fail(site, "no memory for %d workers", count);
    for (int id = 0; id < count; id++) init_worker(&runtime->workers[id], id);
    runtime->worker_count = count;
    runtime->offload = choose_offload(site);
    runtime->oversubscribed = job->crowded || count > job->cores;
    runtime->sleepers = 1;

    oriel_fiber_adopt_thread(&oriel_comm_worker()->native, oriel_comm_worker());
    oriel_top_scope_open(&oriel_comm_worker()->native);
    oriel_signal_stack_install();
    oriel_stacks_start();
    oriel_watches_start();
    runtime->prepared = true;
    oriel_core->debug(site, "tasks: %d workers, %s communication", count,
                      runtime->offload ? "offload" : "direct");
}

/* The thread's own stack waits here until the scheduler switches back to it, at the stop. */
static void forget(struct oriel_fiber *left, void *argument) { (void)left, (void)argument; }

static void *work(void *argument) {
    struct oriel_worker *worker = argument;
    oriel_core->adopt_thread(true);
    worker->idle = false;
    oriel_signal_stack_install();
    oriel_worker_context_create(worker);
    oriel_fiber_adopt_thread(&worker->native, worker);
    oriel_fiber_switch(&worker->native, oriel_fiber_take(worker), forget, NULL);
    oriel_fiber_leave_thread(&worker->native);
    oriel_signal_stack_remove();
    return NULL;
}

void oriel_workers_launch(void) {
    struct oriel_runtime *runtime = &oriel_runtime;
    pthread_mutex_lock(&life_cycle_mutex);
    if (!runtime->launched) {
        runtime->launched = true;
        runtime->sleepers--;
        for (int id = 1; id < runtime->worker_count; id++) {
            struct oriel_worker *worker = &runtime->workers[id];
            int error = pthread_create(&worker->thread, NULL, work, worker);
            if (error)
                oriel_core->fail(ORIEL_RUNTIME_SITE,
                                 "cannot start worker %d of %d (%s): lower ORIEL_WORKERS", id,
                                 runtime->worker_count, strerror(error));
        }
    }
    pthread_mutex_unlock(&life_cycle_mutex);
}

void oriel_workers_stop(void) {
    struct oriel_runtime *runtime = &oriel_runtime;
    if (runtime->launched) {
        runtime->stopping = true;
        for (int id = 1; id < runtime->worker_count; id++) oriel_wake(&runtime->workers[id]);
        for (int id = 1; id < runtime->worker_count; id++)
            pthread_join(runtime->workers[id].thread, NULL);
    }
    oriel_stacks_stop();
    oriel_watches_stop();
    oriel_signal_stack_remove();
    oriel_fiber_leave_thread(&oriel_comm_worker()->native);
    for (int id = 0; id < runtime->worker_count; id++) destroy_worker(&runtime->workers[id]);
    free(runtime->workers);
    runtime->workers = NULL;
    has_stopped = true;
    runtime->prepared = runtime->launched = runtime->stopping = false;
}

/* A library that was loaded after shmem_init takes its first caller for the main program. */
struct oriel_fiber *oriel_tasks_enter_slowly(struct oriel_site site) {
    if (oriel_core->job->phase != ORIEL_RUNNING) oriel_core->fail_not_running(site);
    if (oriel_runtime.prepared) return NULL;
    pthread_mutex_lock(&life_cycle_mutex);
    if (has_stopped) oriel_core->fail(site, "called while shmem_finalize is ending the library");
    if (!oriel_runtime.prepared) {
        oriel_workers_prepare(site);
        oriel_core->fast_path_update();
    }
    pthread_mutex_unlock(&life_cycle_mutex);
    return oriel_task_fiber();
}

int shmemx_n_workers(void) {
    oriel_tasks_enter(ORIEL_TASK_SITE);
    return oriel_runtime.worker_count;
}

int shmemx_my_worker(void) {
    if (!oriel_running_fiber) oriel_tasks_enter_slowly(ORIEL_TASK_SITE);
    return oriel_running_fiber ? oriel_running_fiber->worker->id : -1;
}
