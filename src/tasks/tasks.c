#include "tasks/tasks.h"

const struct oriel_core *oriel_core;

void oriel_fail_open_scope(void) {
    oriel_core->fail((struct oriel_site){.routine = "shmemx_task_scope_begin"},
                     "a task returned with a scope still open: end each scope with "
                     "shmemx_task_scope_end, in the task that began it");
}
