/* What the task tests share. */
#ifndef TASK_TESTS_COMMON_H
#define TASK_TESTS_COMMON_H

#include "expect.h"

#include <shmem_async.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

static int me, pes, next_pe;

static inline void start(void) {
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    next_pe = (me + 1) % pes;
}

static inline void *as_pointer(long number) { return (void *)(intptr_t)number; }
static inline long as_number(const void *pointer) { return (long)(intptr_t)pointer; }

static inline void increment(void *counter) { ++*(atomic_long *)counter; }

static inline void nap_ms(long milliseconds) {
    nanosleep(&(struct timespec){.tv_nsec = milliseconds * 1000000}, NULL);
}

static inline void increment_late(void *counter) {
    nap_ms(5);
    increment(counter);
}

static inline void yield_until(atomic_long *counter, long value) {
    while (*counter < value) shmemx_task_yield();
}

/* Runs `count` tasks, each with its number, to their end. */
static inline void run_tasks(shmemx_task_fn *body, long count) {
    shmem_task_scope_begin();
    for (long i = 0; i < count; i++) shmem_task_nbi(body, as_pointer(i));
    shmem_task_scope_end();
}

#endif
