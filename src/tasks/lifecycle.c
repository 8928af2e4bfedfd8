#include "tasks/lifecycle.h"

#include "tasks/shmem/actors.h"

#include "tasks/scheduler/scheduler.h"
#include "tasks/shmem/worker_contexts.h"

#include <stdlib.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool has_stopped, may_add_second;
static int allocated_workers;

static bool choose_offload(struct oriel_site site) {
    const struct oriel_job *job = oriel_core->job;
    uint64_t wanted = oriel_core->settings->task_comm.value;
    bool direct_is_safe = !job->polls_mpi || job->mpi_thread_level == SHMEM_THREAD_MULTIPLE;
    if (wanted == ORIEL_TASK_COMM_DIRECT && !direct_is_safe)
        oriel_core->fail(site, "ORIEL_TASK_COMM is direct, which needs MPI_THREAD_MULTIPLE, but "
                               "MPI runs at a lower level: set it to auto or offload");
    return wanted == ORIEL_TASK_COMM_OFFLOAD || !direct_is_safe;
}

static void init_worker(struct oriel_worker *worker, int id) {
    *worker = (struct oriel_worker){
        .id = id, .number = id, .victim = id, .poll.stride = 1, .idle = id > 0};
    oriel_deque_init(&worker->deque);
    pthread_mutex_init(&worker->pinned.resumed.mutex, NULL);
    pthread_mutex_init(&worker->pinned.unstarted.mutex, NULL);
    pthread_mutex_init(&worker->sleep_mutex, NULL);
    pthread_cond_init(&worker->wake, NULL);
}

static void destroy_worker(struct oriel_worker *worker) {
    oriel_fibers_free(&worker->pool);
    oriel_deque_destroy(&worker->deque);
    pthread_mutex_destroy(&worker->pinned.resumed.mutex);
    pthread_mutex_destroy(&worker->pinned.unstarted.mutex);
    pthread_mutex_destroy(&worker->sleep_mutex);
    pthread_cond_destroy(&worker->wake);
}

void oriel_workers_prepare(struct oriel_site site) {
    struct oriel_event question = {ORIEL_EVENT_THREAD_HOOKS, .thread_hooks = NULL};
    oriel_race_hooks = oriel_core->hooks_notify(question).thread_hooks;
    uint64_t wanted = oriel_core->settings->workers.value;
    int count = wanted ? (int)wanted : oriel_core->job->cores;
    may_add_second = !wanted && count == 1;
    allocated_workers = count == 1 ? 2 : count;
    oriel_tasks.workers =
        aligned_alloc(ORIEL_TASK_CACHE_LINE, allocated_workers * sizeof *oriel_tasks.workers);
    if (!oriel_tasks.workers) oriel_core->fail(site, "no memory for %d workers", count);
    for (int id = 0; id < allocated_workers; id++) init_worker(&oriel_tasks.workers[id], id);
    oriel_tasks.worker_count = oriel_tasks.numbered_workers = count;
    oriel_tasks.offload = choose_offload(site);
    oriel_tasks.worker_contexts = count > 1 && !oriel_tasks.offload && oriel_core->job->polls_mpi;

    struct oriel_fiber *main_program = &oriel_comm_worker()->native;
    oriel_fiber_adopt_thread(main_program, oriel_comm_worker());
    main_program->innermost = main_program->task_scope = &main_program->outermost;
    oriel_scope_open(main_program->innermost);
    oriel_fibers_start();
    oriel_polling_start();
    oriel_tasks.prepared = true;
    oriel_core->debug(site, "tasks: %d workers, %s communication", count,
                      oriel_tasks.offload ? "offload" : "direct");
}

void oriel_workers_prepare_late(struct oriel_site site) {
    pthread_mutex_lock(&mutex);
    if (has_stopped) oriel_core->fail(site, "called while shmem_finalize is ending the library");
    if (!oriel_tasks.prepared) {
        oriel_workers_prepare(site);
        oriel_core->fast_path_update();
    }
    pthread_mutex_unlock(&mutex);
}

/* A worker's native fiber is its thread's own stack. It waits in no queue, and the scheduler
 * switches back to it when the workers stop. */
static void do_not_queue(struct oriel_fiber *left, void *argument) { (void)left, (void)argument; }

static void *work(void *argument) {
    struct oriel_worker *worker = argument;
    oriel_core->adopt_thread(true);
    worker->idle = false;
    oriel_worker_context_create(worker);
    oriel_fiber_adopt_thread(&worker->native, worker);
    oriel_suspend(&worker->native, do_not_queue, NULL);
    oriel_fiber_leave_thread(&worker->native);
    return NULL;
}

static void start_thread(int id) {
    struct oriel_worker *worker = &oriel_tasks.workers[id];
    int error = pthread_create(&worker->thread, NULL, work, worker);
    if (error)
        oriel_core->fail(ORIEL_SCHEDULER_SITE,
                         "cannot start worker %d of %d (%s): lower ORIEL_WORKERS", id,
                         oriel_tasks.worker_count, strerror(error));
}

void oriel_workers_launch(void) {
    pthread_mutex_lock(&mutex);
    if (!atomic_exchange(&oriel_tasks.launched, true))
        for (int id = 1; id < oriel_tasks.worker_count; id++) start_thread(id);
    pthread_mutex_unlock(&mutex);
}

bool oriel_workers_may_add_second(void) { return may_add_second; }

void oriel_workers_add_second(void) {
    pthread_mutex_lock(&mutex);
    if (may_add_second) {
        oriel_tasks.worker_count = oriel_tasks.numbered_workers = 2;
        may_add_second = false;
        if (oriel_tasks.launched) start_thread(1);
    }
    pthread_mutex_unlock(&mutex);
}

int oriel_workers_fix_count(void) {
    if (may_add_second) {
        pthread_mutex_lock(&mutex);
        may_add_second = false;
        pthread_mutex_unlock(&mutex);
    }
    return oriel_tasks.numbered_workers;
}

void oriel_workers_stop(void) {
    int threads = oriel_tasks.launched ? oriel_workers_fix_count() : 0;
    oriel_tasks.stopping = true;
    for (int id = 1; id < threads; id++) oriel_wake(&oriel_tasks.workers[id]);
    for (int id = 1; id < threads; id++) pthread_join(oriel_tasks.workers[id].thread, NULL);
    oriel_stacks_stop();
    oriel_polling_stop();
    oriel_fiber_leave_thread(&oriel_comm_worker()->native);
    for (int id = 0; id < allocated_workers; id++) destroy_worker(&oriel_tasks.workers[id]);
    free(oriel_tasks.workers);
    oriel_tasks.workers = NULL;
    has_stopped = true;
    oriel_tasks.prepared = oriel_tasks.launched = oriel_tasks.stopping = false;
}
