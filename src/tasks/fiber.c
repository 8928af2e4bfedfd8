#include "tasks/fiber.h"

#include "tasks/boost_context.h"
#include "tasks/fiber_exceptions.h"
#include "tasks/fiber_sanitizers.h"
#include "tasks/scheduler.h"

#include <stdlib.h>

enum {
    WORKER_SPARES = 16,
    POOLED_FIBERS = 1024,
};

struct handover {
    struct oriel_jump jump;
    struct oriel_fiber *from, *to;
    oriel_handover_fn *then;
    void *argument;
};

_Thread_local struct oriel_fiber *oriel_running_fiber;

static struct oriel_spares pool;
static pthread_mutex_t pool_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct oriel_fiber *arrive(struct oriel_jump *jump) {
    struct handover handover = *(struct handover *)jump;
    oriel_sanitizer_arrive(handover.from, handover.to);
    handover.from->context = handover.jump.from;
    handover.then(handover.from, handover.argument);
    return handover.to;
}

static void enter(struct oriel_jump *jump) { oriel_schedule(arrive(jump)); }

__attribute__((noinline)) void oriel_fiber_switch(struct oriel_fiber *from, struct oriel_fiber *to,
                                                  oriel_handover_fn *then, void *argument) {
    struct handover handover = {{.enter = enter}, from, to, then, argument};
    void *context = to->context;
    to->worker = from->worker;
    oriel_running_fiber = to;
    struct oriel_exceptions own = oriel_exceptions_swap((struct oriel_exceptions){0});
    oriel_sanitizer_depart(from, to);
    arrive(oriel_boost_jump(context, &handover.jump));
    oriel_exceptions_swap(own);
}

static struct oriel_fiber *create(void) {
    struct oriel_fiber *fiber = oriel_core->allocate(1, sizeof *fiber);
    struct oriel_stack stack = oriel_stack_map();
    fiber->runnable.fiber = fiber;
    fiber->stack = stack;
    fiber->nesting_limit = (uintptr_t)stack.bottom + oriel_stack_room() + ORIEL_STACK_RESERVE;
    fiber->context = oriel_boost_make(stack.bottom, stack.size);
    oriel_sanitizer_create(fiber);
    return fiber;
}

static void free_frames(struct oriel_fiber *fiber) {
    for (struct oriel_frame *frame = fiber->base.inner, *inner; frame; frame = inner) {
        inner = frame->inner;
        free(frame);
    }
}

static void destroy(struct oriel_fiber *fiber) {
    oriel_sanitizer_destroy(fiber);
    oriel_stack_unmap(fiber->stack);
    free_frames(fiber);
    free(fiber);
}

void oriel_fiber_adopt_thread(struct oriel_fiber *fiber, struct oriel_worker *worker) {
    *fiber = (struct oriel_fiber){
        .worker = worker,
        .nesting_limit = UINTPTR_MAX, /* tasks run only on stacks whose guards we know */
        .runnable = {.home = worker, .fiber = fiber},
        .native = true,
    };
    oriel_sanitizer_adopt(fiber);
    oriel_running_fiber = fiber;
}

void oriel_fiber_leave_thread(struct oriel_fiber *fiber) {
    free_frames(fiber);
    oriel_running_fiber = NULL;
}

static struct oriel_fiber *pop_spare(struct oriel_spares *spares) {
    struct oriel_runnable *first = spares->first;
    if (!first) return NULL;
    spares->first = first->next;
    spares->count--;
    return first->fiber;
}

static bool push_spare(struct oriel_spares *spares, struct oriel_fiber *fiber, int limit) {
    if (spares->count == limit) return false;
    fiber->runnable.next = spares->first;
    spares->first = &fiber->runnable;
    spares->count++;
    return true;
}

struct oriel_fiber *oriel_fiber_take(struct oriel_worker *worker) {
    struct oriel_fiber *fiber = pop_spare(&worker->spares);
    if (fiber) return fiber;
    pthread_mutex_lock(&pool_mutex);
    fiber = pop_spare(&pool);
    pthread_mutex_unlock(&pool_mutex);
    return fiber ? fiber : create();
}

void oriel_fiber_park(struct oriel_fiber *left, void *argument) {
    (void)argument;
    if (push_spare(&left->worker->spares, left, WORKER_SPARES)) return;
    pthread_mutex_lock(&pool_mutex);
    bool pooled = push_spare(&pool, left, POOLED_FIBERS);
    pthread_mutex_unlock(&pool_mutex);
    if (!pooled) destroy(left);
}

void oriel_fibers_free(struct oriel_worker *worker) {
    while (worker->spares.count) destroy(pop_spare(&worker->spares));
    while (pool.count) destroy(pop_spare(&pool));
}
