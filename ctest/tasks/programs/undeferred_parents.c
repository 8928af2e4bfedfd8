/* Linked with --wrap=GOMP_task, this ends a program in which a task that libgomp runs at once has
 * children. That crashes libgomp, but only when the parent and its last child end together. */
#include "expect.h"

#include <stdbool.h>

typedef void gomp_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long bytes,
                       long alignment, bool may_defer, unsigned flags, void **dependences,
                       int priority, void *detach);

gomp_task __real_GOMP_task, __wrap_GOMP_task;

void __wrap_GOMP_task(void (*body)(void *), void *data, void (*copy)(void *, void *), long bytes,
                      long alignment, bool may_defer, unsigned flags, void **dependences,
                      int priority, void *detach) {
    static _Thread_local bool in_undeferred_task;
    EXPECT(!in_undeferred_task);
    in_undeferred_task = true;
    __real_GOMP_task(body, data, copy, bytes, alignment, may_defer, flags, dependences, priority,
                     detach);
    in_undeferred_task = false;
}
