#include "tasks/shmem/actors.h"

#include "tasks/scheduler/workers.h"

#include <stdlib.h>

const struct oriel_thread_hooks *oriel_race_hooks;

struct checked_task {
    struct oriel_task task;
    struct oriel_fork *fork;
};

/* Neither is inlined, since the task may change threads between them. */
__attribute__((noinline)) struct oriel_actor *oriel_task_actor_begin(struct oriel_fork *fork) {
    const struct oriel_fiber *fiber = oriel_running_fiber;
    if (fiber->native) oriel_race_hooks->share_stack(NULL); /* unordered tasks reuse its frames */
    struct oriel_actor *resumed = oriel_race_hooks->begin(fork);
    oriel_race_hooks->drop_fork(fork);
    if (fiber->runnable.pinned_to && !fiber->native) oriel_happens_after(fiber->worker);
    return resumed;
}

__attribute__((noinline)) void oriel_task_actor_end(struct oriel_actor *resumed) {
    oriel_happens_before(oriel_numbered_worker(oriel_running_fiber));
    oriel_happens_before(oriel_running_fiber->task_scope->scope);
    oriel_race_hooks->end(resumed);
}

static void run_as_actor(void *argument) {
    struct checked_task checked = *(struct checked_task *)argument;
    free(argument);
    struct oriel_actor *resumed = oriel_task_actor_begin(checked.fork);
    checked.task.body(checked.task.data);
    oriel_task_actor_end(resumed);
}

struct oriel_task oriel_task_as_actor(struct oriel_task task) {
    if (!oriel_tasks_are_checked()) return task;
    struct checked_task *checked = oriel_core->allocate(1, sizeof *checked);
    *checked = (struct checked_task){task, oriel_race_hooks->fork()};
    return (struct oriel_task){run_as_actor, checked, task.scope};
}
