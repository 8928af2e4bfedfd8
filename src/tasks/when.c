/* Tasks that start when a symmetric word meets a condition. */
#include "core/conditions.h"
#include "tasks/scopes.h"
#include "tasks/watch.h"

#include <stdlib.h>

struct when {
    struct oriel_runnable runnable;
    struct oriel_task_watch watch;
    shmemx_task_fn *body;
    void *data;
    struct oriel_site site;
    struct oriel_place place;
};

static void read_word(struct oriel_call *call) {
    struct oriel_condition *test = (struct oriel_condition *)call;
    test->seen = oriel_read_word(test->words, test->type);
    test->result = true;
}

/* The checker orders the task after the store if it sees a test of the word succeed. The word may
 * have changed again by now, so this test always holds. */
static void show_checker(const struct when *when) {
    struct oriel_condition test = {
        .call = {.kind = ORIEL_CALL_CONDITION, .site = when->site, .perform = read_word},
        .mode = ORIEL_NONBLOCKING,
        .quantifier = ORIEL_ALL,
        .type = ORIEL_UNSIGNED | oriel_type_size(when->watch.test.type),
        .words = when->watch.test.word,
        .place = when->place,
        .count = 1,
        .cmp = SHMEM_CMP_GE,
    };
    oriel_core->call_continue(&test.call);
}

static void start(void *argument) {
    struct when *when = argument;
    shmemx_task_fn *body = when->body;
    void *data = when->data;
    if (oriel_core->hooks[ORIEL_HOOK_CHECK]) show_checker(when);
    free(when);
    body(data);
}

static void spawn_when(struct oriel_site site, shmemx_task_fn *body, void *data, oriel_type type,
                       const void *word, int cmp, uint64_t value) {
    struct oriel_fiber *fiber = oriel_tasks_enter(site);
    oriel_require_body(site, body);
    if (cmp < SHMEM_CMP_EQ || cmp > SHMEM_CMP_LE)
        oriel_core->fail(site, "cmp is %d, but it must be SHMEM_CMP_EQ, _NE, _GT, _GE, _LT or _LE",
                         cmp);
    size_t size = oriel_type_size(type);
    struct oriel_place place = oriel_core->require_symmetric(site, "ivar", word, size, ORIEL_READ);
    if ((uintptr_t)word % size)
        oriel_core->fail(site, "ivar is %p, which is not aligned to its %zu bytes", word, size);

    struct when *when = oriel_core->allocate(1, sizeof *when);
    *when = (struct when){
        .runnable.task = {start, when, oriel_scope_add_task(fiber)},
        .watch = {.test = {word, value, type, cmp}, .runnable = &when->runnable},
        .body = body,
        .data = data,
        .site = site,
        .place = place,
    };
    if (oriel_word_test_holds(&when->watch.test))
        oriel_enqueue(&when->runnable); /* on the deque, newer tasks would bury it */
    else
        oriel_watch_add(ORIEL_WATCH_SHARED, &when->watch);
}

void shmemx_short_task_nbi_when(shmemx_task_fn *body, void *user_data, short *ivar, int cmp,
                                short cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_ushort_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned short *ivar,
                                 int cmp, unsigned short cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_int_task_nbi_when(shmemx_task_fn *body, void *user_data, int *ivar, int cmp,
                              int cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_uint_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned int *ivar, int cmp,
                               unsigned int cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_long_task_nbi_when(shmemx_task_fn *body, void *user_data, long *ivar, int cmp,
                               long cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_ulong_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long *ivar, int cmp,
                                unsigned long cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_longlong_task_nbi_when(shmemx_task_fn *body, void *user_data, long long *ivar, int cmp,
                                   long long cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_ulonglong_task_nbi_when(shmemx_task_fn *body, void *user_data, unsigned long long *ivar,
                                    int cmp, unsigned long long cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_int32_task_nbi_when(shmemx_task_fn *body, void *user_data, int32_t *ivar, int cmp,
                                int32_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_uint32_task_nbi_when(shmemx_task_fn *body, void *user_data, uint32_t *ivar, int cmp,
                                 uint32_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_int64_task_nbi_when(shmemx_task_fn *body, void *user_data, int64_t *ivar, int cmp,
                                int64_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}

void shmemx_uint64_task_nbi_when(shmemx_task_fn *body, void *user_data, uint64_t *ivar, int cmp,
                                 uint64_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_size_task_nbi_when(shmemx_task_fn *body, void *user_data, size_t *ivar, int cmp,
                               size_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_UNSIGNED | sizeof *ivar, ivar, cmp,
               cmp_value);
}

void shmemx_ptrdiff_task_nbi_when(shmemx_task_fn *body, void *user_data, ptrdiff_t *ivar, int cmp,
                                  ptrdiff_t cmp_value) {
    spawn_when(ORIEL_TASK_SITE, body, user_data, ORIEL_SIGNED | sizeof *ivar, ivar, cmp, cmp_value);
}
