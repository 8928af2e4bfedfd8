#include "tasks/fibers/fiber.h"

#include "tasks/fibers/boost_context.h"
#include "tasks/fibers/fiber_exceptions.h"
#include "tasks/fibers/fiber_sanitizers.h"

#include <pthread.h>
#include <stdlib.h>

enum { WORKER_POOL_LIMIT = 16, SHARED_POOL_LIMIT = 1024 };

struct fiber_switch {
    struct oriel_jump jump;
    struct oriel_fiber *from, *to;
    oriel_after_switch_fn *then;
    void *argument;
};

_Thread_local struct oriel_fiber *oriel_running_fiber;

static struct oriel_fiber_pool shared_pool;
static pthread_mutex_t shared_pool_mutex = PTHREAD_MUTEX_INITIALIZER;

static struct oriel_fiber *finish_switch(struct oriel_jump *jump) {
    struct fiber_switch copy = *(struct fiber_switch *)jump; /* `then` may free its stack */
    oriel_sanitizer_finish_switch(copy.from, copy.to);
    copy.from->saved_state = copy.jump.from;
    copy.then(copy.from, copy.argument);
    return copy.to;
}

static void enter(struct oriel_jump *jump) {
    struct oriel_fiber *fiber = finish_switch(jump);
    fiber->entry(fiber);
}

__attribute__((noinline)) void oriel_fiber_switch(struct oriel_fiber *from, struct oriel_fiber *to,
                                                  oriel_after_switch_fn *then, void *argument) {
    struct fiber_switch request = {{.enter = enter}, from, to, then, argument};
    void *saved_state = to->saved_state;
    to->worker = from->worker;
    oriel_running_fiber = to;
    struct oriel_exceptions own = oriel_exceptions_swap((struct oriel_exceptions){0});
    oriel_sanitizer_start_switch(from, to);
    finish_switch(oriel_boost_jump(saved_state, &request.jump));
    oriel_exceptions_swap(own);
}

static struct oriel_fiber *create(void (*entry)(struct oriel_fiber *fiber)) {
    struct oriel_fiber *fiber = oriel_core->allocate(1, sizeof *fiber);
    struct oriel_stack stack = oriel_stack_map();
    fiber->runnable.fiber = fiber;
    fiber->stack = stack;
    fiber->nesting_limit = (uintptr_t)stack.bottom + oriel_task_stack_bytes() + ORIEL_STACK_RESERVE;
    fiber->entry = entry;
    fiber->saved_state = oriel_boost_make(stack.bottom, stack.size);
    oriel_sanitizer_create(fiber);
    return fiber;
}

static void free_scope_refs(struct oriel_fiber *fiber) {
    for (struct oriel_scope_ref *ref = fiber->outermost.inner, *inner; ref; ref = inner) {
        inner = ref->inner;
        free(ref);
    }
}

static void destroy(struct oriel_fiber *fiber) {
    oriel_sanitizer_destroy(fiber);
    oriel_stack_unmap(fiber->stack);
    free_scope_refs(fiber);
    free(fiber);
}

void oriel_fiber_adopt_thread(struct oriel_fiber *fiber, struct oriel_worker *worker) {
    *fiber = (struct oriel_fiber){
        .runnable = {.pinned_to = worker, .fiber = fiber},
        .worker = worker,
        .nesting_limit = UINTPTR_MAX, /* tasks run only on stacks whose guards we know */
        .native = true,
    };
    oriel_sanitizer_adopt(fiber);
    oriel_signal_stack_install();
    oriel_running_fiber = fiber;
}

void oriel_fiber_leave_thread(struct oriel_fiber *fiber) {
    free_scope_refs(fiber);
    oriel_signal_stack_remove();
    oriel_running_fiber = NULL;
}

/* The newest, whose stack is the most likely to be in the cache. */
static struct oriel_fiber *pop(struct oriel_fiber_pool *pool) {
    if (pool->count) pool->count--;
    return oriel_list_remove(&pool->fibers, pool->fibers.last);
}

static bool push(struct oriel_fiber_pool *pool, struct oriel_fiber *fiber, int limit) {
    if (pool->count == limit) return false;
    oriel_list_append(&pool->fibers, &fiber->runnable.link);
    pool->count++;
    return true;
}

struct oriel_fiber *oriel_fiber_take(struct oriel_fiber_pool *own,
                                     void (*entry)(struct oriel_fiber *fiber)) {
    struct oriel_fiber *fiber = pop(own);
    if (fiber) return fiber;
    pthread_mutex_lock(&shared_pool_mutex);
    fiber = pop(&shared_pool);
    pthread_mutex_unlock(&shared_pool_mutex);
    return fiber ? fiber : create(entry);
}

void oriel_fiber_park(struct oriel_fiber *left, void *argument) {
    if (push(argument, left, WORKER_POOL_LIMIT)) return;
    pthread_mutex_lock(&shared_pool_mutex);
    bool pooled = push(&shared_pool, left, SHARED_POOL_LIMIT);
    pthread_mutex_unlock(&shared_pool_mutex);
    if (!pooled) destroy(left);
}

void oriel_fibers_free(struct oriel_fiber_pool *own) {
    while (own->count) destroy(pop(own));
    while (shared_pool.count) destroy(pop(&shared_pool));
}

static const char *running_stack_bottom(void) {
    const struct oriel_fiber *fiber = oriel_running_fiber;
    return fiber && !fiber->native ? fiber->stack.bottom : NULL;
}

void oriel_fibers_start(void) { oriel_stacks_start(running_stack_bottom); }
