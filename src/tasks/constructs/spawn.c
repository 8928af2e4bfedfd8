#include "tasks/constructs/spawn.h"

#include "tasks/constructs/loops.h"
#include "tasks/lifecycle.h"
#include "tasks/scheduler/scheduler.h"
#include "tasks/scheduler/waiting_threads.h"
#include "tasks/shmem/actors.h"

#include <sched.h>
#include <stdlib.h>

static struct oriel_fiber *enter_with_body(struct oriel_site site, bool body_given) {
    struct oriel_fiber *fiber = oriel_tasks_enter(site);
    if (!body_given) oriel_core->fail(site, "body is NULL, but it must be the function to run");
    return fiber;
}

static struct oriel_scope *count_task(struct oriel_fiber *fiber) {
    if (!oriel_tasks.launched) oriel_workers_launch();
    if (fiber) return oriel_scope_add_task(fiber->innermost);
    struct oriel_scope *top_level = &oriel_comm_worker()->native.outermost.opened;
    top_level->weight++;
    return top_level;
}

static void start_deferred_task(void *argument) {
    const struct oriel_deferred_task *task = argument;
    shmemx_task_fn *body = task->body;
    void *data = task->data;
    bool checked = oriel_tasks_are_checked();
    struct oriel_actor *resumed = checked ? oriel_task_actor_begin(task->fork) : NULL;
    if (task->prepare) task->prepare(argument);
    free(argument);
    body(data);
    if (checked) oriel_task_actor_end(resumed);
}

void *oriel_defer_task(struct oriel_site site, shmemx_task_fn *body, void *data, size_t bytes) {
    struct oriel_scope *scope = count_task(enter_with_body(site, body));
    struct oriel_deferred_task *task = oriel_core->allocate(1, bytes);
    *task = (struct oriel_deferred_task){
        .runnable.task = {start_deferred_task, task, scope}, .body = body, .data = data};
    if (oriel_tasks_are_checked()) task->fork = oriel_race_hooks->fork();
    return task;
}

static __attribute__((noinline)) void spawn_slowly(shmemx_task_fn *body, void *data,
                                                   struct oriel_site site) {
    struct oriel_fiber *fiber = enter_with_body(site, body);
    if (fiber) {
        oriel_push_task(fiber->worker,
                        oriel_task_as_actor((struct oriel_task){body, data, count_task(fiber)}));
        return;
    }
    struct oriel_deferred_task *task = oriel_defer_task(site, body, data, sizeof *task);
    oriel_enqueue(&task->runnable, NULL);
}

void shmemx_task_nbi(shmemx_task_fn *body, void *user_data) {
    struct oriel_fiber *fiber = oriel_task_fiber();
    if (fiber && body && oriel_tasks.launched && !oriel_tasks_are_checked())
        oriel_push_task(fiber->worker, (struct oriel_task){body, user_data,
                                                           oriel_scope_add_task(fiber->innermost)});
    else
        spawn_slowly(body, user_data, ORIEL_TASK_SITE);
}

void shmemx_task_nbi_at(shmemx_task_fn *body, void *user_data, int worker) {
    struct oriel_deferred_task *task =
        oriel_defer_task(ORIEL_TASK_SITE, body, user_data, sizeof *task);
    if (worker < 0 || worker >= oriel_tasks.numbered_workers)
        oriel_core->fail(ORIEL_TASK_SITE,
                         "worker is %d, but this PE has workers 0 to %d (see ORIEL_WORKERS)",
                         worker, oriel_tasks.numbered_workers - 1);
    task->runnable.pinned_to = &oriel_tasks.workers[worker];
    oriel_enqueue(&task->runnable, NULL);
}

void shmemx_parallel_for_nbi(shmemx_loop_fn *body, void *user_data, int lower_bound,
                             int upper_bound) {
    enter_with_body(ORIEL_TASK_SITE, body);
    if (lower_bound < upper_bound)
        shmemx_task_nbi(oriel_loop_run,
                        oriel_loop_create(body, user_data, lower_bound, upper_bound));
}

void shmemx_task_yield(void) {
    struct oriel_fiber *fiber = oriel_tasks_enter(ORIEL_TASK_SITE);
    if (!oriel_running_fiber) oriel_thread_polled();
    if (fiber && oriel_other_tasks_may_exist(fiber))
        oriel_core->hooks_polled(&(struct oriel_call){ORIEL_CALL_TASKS, .site = ORIEL_TASK_SITE});
    else if (!fiber || !oriel_core->progress())
        sched_yield();
}

int shmemx_n_workers(void) {
    oriel_tasks_enter(ORIEL_TASK_SITE);
    return oriel_workers_fix_count();
}

int shmemx_my_worker(void) {
    if (!oriel_running_fiber) oriel_tasks_enter_slowly(ORIEL_TASK_SITE);
    if (!oriel_running_fiber) return -1;
    /* A task asks for this number to use data that is kept for each worker. So it is ordered after
     * the tasks that ran on this worker before it. */
    oriel_happens_after(oriel_numbered_worker(oriel_running_fiber));
    return oriel_running_fiber->worker->number;
}
