/* Tasks that start when a symmetric word meets a condition. */
#include "tasks/constructs/spawn.h"
#include "tasks/scheduler/polling.h"

struct when {
    struct oriel_deferred_task deferred;
    struct oriel_polled_wait wait;
    struct oriel_site site;
    struct oriel_place place;
};

/* A test that succeeds waits until MPI has finished writing the word, and has the checker order the
 * task after the store. The word may have changed again by now, so this test always holds. */
static void observe_word(void *argument) {
    const struct when *when = argument;
    struct oriel_condition test = {
        .call = {.kind = ORIEL_CALL_CONDITION,
                 .site = when->site,
                 .task = oriel_running_fiber,
                 .perform = oriel_core->condition_perform},
        .mode = ORIEL_NONBLOCKING,
        .quantifier = ORIEL_ALL,
        .type = ORIEL_UNSIGNED | oriel_type_size(when->wait.test.type),
        .words = when->wait.test.word,
        .place = when->place,
        .count = 1,
        .cmp = SHMEM_CMP_GE,
    };
    /* Only the checker needs to see this test. Passing the other hooks could move it to the
     * communication worker, which may be busy with the main program. That is needed only where this
     * thread may not call MPI. */
    if (!oriel_core->job->polls_mpi || oriel_core->job->mpi_thread_level == SHMEM_THREAD_MULTIPLE) {
        test.call.next_hook = ORIEL_HOOK_CHECK;
        test.call.thread = pthread_self();
    }
    oriel_core->call_continue(&test.call);
}

static void spawn_when(struct oriel_site site, shmemx_task_fn *body, void *data, oriel_type type,
                       const void *word, int cmp, uint64_t value) {
    struct when *when = oriel_defer_task(site, body, data, sizeof *when);
    if (cmp < SHMEM_CMP_EQ || cmp > SHMEM_CMP_LE)
        oriel_core->fail(site, "cmp is %d, but it must be SHMEM_CMP_EQ, _NE, _GT, _GE, _LT or _LE",
                         cmp);
    size_t size = oriel_type_size(type);
    when->place = oriel_core->require_symmetric(site, "ivar", word, size, ORIEL_READ);
    if ((uintptr_t)word % size)
        oriel_core->fail(site, "ivar is %p, which is not aligned to its %zu bytes", word, size);

    struct oriel_runnable *runnable = &when->deferred.runnable;
    when->deferred.prepare = observe_word;
    when->site = site;
    when->wait = (struct oriel_polled_wait){.test = {word, value, type, cmp}, .runnable = runnable};
    if (oriel_word_test_holds(&when->wait.test))
        oriel_enqueue(runnable, NULL); /* on the deque, newer tasks would all go first */
    else
        oriel_polling_add(&when->wait);
}

#define DEFINE(routine, type, sign)                                                                \
    void routine(shmemx_task_fn *body, void *user_data, type(*ivar), int cmp, type cmp_value) {    \
        spawn_when(ORIEL_TASK_SITE, body, user_data, (sign) | sizeof *ivar, ivar, cmp, cmp_value); \
    }

DEFINE(shmemx_short_task_nbi_when, short, ORIEL_SIGNED)
DEFINE(shmemx_ushort_task_nbi_when, unsigned short, ORIEL_UNSIGNED)
DEFINE(shmemx_int_task_nbi_when, int, ORIEL_SIGNED)
DEFINE(shmemx_uint_task_nbi_when, unsigned int, ORIEL_UNSIGNED)
DEFINE(shmemx_long_task_nbi_when, long, ORIEL_SIGNED)
DEFINE(shmemx_ulong_task_nbi_when, unsigned long, ORIEL_UNSIGNED)
DEFINE(shmemx_longlong_task_nbi_when, long long, ORIEL_SIGNED)
DEFINE(shmemx_ulonglong_task_nbi_when, unsigned long long, ORIEL_UNSIGNED)
DEFINE(shmemx_int32_task_nbi_when, int32_t, ORIEL_SIGNED)
DEFINE(shmemx_uint32_task_nbi_when, uint32_t, ORIEL_UNSIGNED)
DEFINE(shmemx_int64_task_nbi_when, int64_t, ORIEL_SIGNED)
DEFINE(shmemx_uint64_task_nbi_when, uint64_t, ORIEL_UNSIGNED)
DEFINE(shmemx_size_task_nbi_when, size_t, ORIEL_UNSIGNED)
DEFINE(shmemx_ptrdiff_task_nbi_when, ptrdiff_t, ORIEL_SIGNED)
