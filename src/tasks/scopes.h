/* Making tasks, and waiting for them. */
#ifndef ORIEL_TASKS_SCOPES_H
#define ORIEL_TASKS_SCOPES_H

#include "tasks/scheduler.h"

void oriel_top_scope_open(struct oriel_fiber *main_program);

/* Counts one more task in the caller's innermost scope, and returns that scope. Callers with no
 * fiber get the top-level one. */
struct oriel_scope *oriel_scope_add_task(struct oriel_fiber *fiber);

/* Gives the frame's credits back, and resumes the scope's joiner if they were the last. */
void oriel_scope_settle(struct oriel_worker *worker, struct oriel_frame *frame);

/* Waits for the tasks of every scope that the caller has open, and leaves them open. */
void oriel_scopes_join(struct oriel_fiber *fiber, struct oriel_site site);

/* False only for the main program, when it has no unfinished task. */
bool oriel_other_tasks_may_exist(const struct oriel_fiber *fiber);

_Noreturn void oriel_fail_open_scope(void);

static inline void oriel_require_body(struct oriel_site site, bool given) {
    if (!given) oriel_core->fail(site, "body is NULL, but it must be the function to run");
}

static inline void oriel_run_task(struct oriel_fiber *fiber, const struct oriel_frame *frame,
                                  struct oriel_task task) {
    task.body(task.data);
    if (fiber->frame != frame) oriel_fail_open_scope();
}

#endif
