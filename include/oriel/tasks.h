/* AsyncSHMEM: tasks that may communicate. Include <shmemx.h>, not this file. See docs/tasks.md. */
#ifndef SHMEM_ORIEL_TASKS_H
#define SHMEM_ORIEL_TASKS_H

#include <stddef.h>
#include <stdint.h>

/* The place of the communication worker: the thread that called shmem_init. */
#define SHMEMX_COMM_WORKER 0

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef void shmemx_task_fn(void *user_data);
typedef void shmemx_loop_fn(int index, void *user_data);
typedef struct shmemx_promise *shmemx_promise_t;
typedef struct shmemx_future *shmemx_future_t;

/* Each of these adds tasks to the caller's innermost scope, and returns at once. */
void shmemx_task_nbi(shmemx_task_fn *body, void *user_data);
void shmemx_task_nbi_at(shmemx_task_fn *body, void *user_data, int worker);
void shmemx_task_nbi_await(shmemx_task_fn *body, void *user_data, const shmemx_future_t *futures,
                           size_t nfutures);
void shmemx_parallel_for_nbi(shmemx_loop_fn *body, void *user_data, int lower_bound,
                             int upper_bound);

/* The task starts once *ivar, which is symmetric, compares to cmp_value as cmp says. */
void shmemx_short_task_nbi_when(shmemx_task_fn *body, void *user_data, short *ivar, int cmp,
                                short cmp_value);
void shmemx_ushort_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned short *ivar,
                                 int cmp, unsigned short cmp_value);
void shmemx_int_task_nbi_when(shmemx_task_fn *body, void *user_data, int *ivar, int cmp,
                              int cmp_value);
void shmemx_uint_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned int *ivar, int cmp,
                               unsigned int cmp_value);
void shmemx_long_task_nbi_when(shmemx_task_fn *body, void *user_data, long *ivar, int cmp,
                               long cmp_value);
void shmemx_ulong_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long *ivar, int cmp,
                                unsigned long cmp_value);
void shmemx_longlong_task_nbi_when(shmemx_task_fn *body, void *user_data, long long *ivar, int cmp,
                                   long long cmp_value);
void shmemx_ulonglong_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long long *ivar,
                                    int cmp, unsigned long long cmp_value);
void shmemx_int32_task_nbi_when(shmemx_task_fn *body, void *user_data, int32_t *ivar, int cmp,
                                int32_t cmp_value);
void shmemx_uint32_task_nbi_when(shmemx_task_fn *body, void *user_data, uint32_t *ivar, int cmp,
                                 uint32_t cmp_value);
void shmemx_int64_task_nbi_when(shmemx_task_fn *body, void *user_data, int64_t *ivar, int cmp,
                                int64_t cmp_value);
void shmemx_uint64_task_nbi_when(shmemx_task_fn *body, void *user_data, uint64_t *ivar, int cmp,
                                 uint64_t cmp_value);
void shmemx_size_task_nbi_when(shmemx_task_fn *body, void *user_data, size_t *ivar, int cmp,
                               size_t cmp_value);
void shmemx_ptrdiff_task_nbi_when(shmemx_task_fn *body, void *user_data, ptrdiff_t *ivar, int cmp,
                                  ptrdiff_t cmp_value);

/* The end of a scope waits for the tasks made in it, and for theirs. */
void shmemx_task_scope_begin(void);
void shmemx_task_scope_end(void);
void shmemx_task_yield(void);

/* A promise is satisfied once. Its future lives as long as it does. */
shmemx_promise_t shmemx_promise_create(void);
void shmemx_promise_destroy(shmemx_promise_t promise);
void shmemx_promise_satisfy(shmemx_promise_t promise, void *value);
shmemx_future_t shmemx_promise_future(shmemx_promise_t promise);
void *shmemx_future_wait(shmemx_future_t future);
int shmemx_future_test(shmemx_future_t future);

int shmemx_n_workers(void);
/* -1 on a thread that is no worker. It may change whenever the caller suspends. */
int shmemx_my_worker(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}

extern "C++" {
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, short *ivar, int cmp,
                                 short cmp_value) {
    shmemx_short_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned short *ivar,
                                 int cmp, unsigned short cmp_value) {
    shmemx_ushort_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, int *ivar, int cmp,
                                 int cmp_value) {
    shmemx_int_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned int *ivar, int cmp,
                                 unsigned int cmp_value) {
    shmemx_uint_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, long *ivar, int cmp,
                                 long cmp_value) {
    shmemx_long_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long *ivar,
                                 int cmp, unsigned long cmp_value) {
    shmemx_ulong_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, long long *ivar, int cmp,
                                 long long cmp_value) {
    shmemx_longlong_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}
inline void shmemx_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long long *ivar,
                                 int cmp, unsigned long long cmp_value) {
    shmemx_ulonglong_task_nbi_when(body, user_data, ivar, cmp, cmp_value);
}

#if __cplusplus >= 201103L
#include "task_lambdas.h"
#endif
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
/* clang-format off */
#define shmemx_task_nbi_when(body, user_data, ivar, cmp, cmp_value) \
    _Generic(*(ivar), \
        short: shmemx_short_task_nbi_when, \
        unsigned short: shmemx_ushort_task_nbi_when, \
        int: shmemx_int_task_nbi_when, \
        unsigned int: shmemx_uint_task_nbi_when, \
        long: shmemx_long_task_nbi_when, \
        unsigned long: shmemx_ulong_task_nbi_when, \
        long long: shmemx_longlong_task_nbi_when, \
        unsigned long long: shmemx_ulonglong_task_nbi_when)(body, user_data, ivar, cmp, cmp_value)
/* clang-format on */
#endif

#endif
