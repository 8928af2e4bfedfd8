/* Counts the locks that liboriel itself takes while a thread communicates. */
#define _GNU_SOURCE
#include "crew.h"

#include <dlfcn.h>

static _Thread_local bool watching;
static _Thread_local long locks;

static int take(const char *name, volatile void *lock, void *caller) {
    Dl_info place;
    if (watching && dladdr(caller, &place) && strstr(place.dli_fname, "liboriel.")) locks++;
    return ((int (*)(volatile void *))dlsym(RTLD_NEXT, name))(lock);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int pthread_mutex_lock(pthread_mutex_t *lock) {
    return take(__func__, lock, __builtin_return_address(0));
}
int pthread_mutex_trylock(pthread_mutex_t *lock) {
    return take(__func__, lock, __builtin_return_address(0));
}
int pthread_spin_lock(pthread_spinlock_t *lock) {
    return take(__func__, lock, __builtin_return_address(0));
}
int pthread_rwlock_rdlock(pthread_rwlock_t *lock) {
    return take(__func__, lock, __builtin_return_address(0));
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void ignore(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe, (void)state;
}

static void communicate(shmem_ctx_t context, long *words) {
    long local[4] = {0};
    shmem_ctx_long_p(context, words, 1, next);
    shmem_ctx_fence(context);
    shmem_ctx_long_put(context, words, local, 4, next);
    shmem_ctx_long_get(context, local, words, 4, next);
    shmem_ctx_long_iput(context, words, local, 2, 1, 2, next);
    shmem_ctx_long_atomic_add(context, &words[4], 1, next);
    shmem_ctx_long_atomic_compare_swap(context, &words[4], 1, 2, next);
    shmem_ctx_long_get_nbi(context, local, &words[5], 1, next);
    shmem_ctx_long_atomic_fetch_inc_nbi(context, &local[1], &words[4], next);
    shmem_ctx_quiet(context);
}

int main(void) {
    static long globals[6];
    start_pe(SHMEM_THREAD_MULTIPLE);
    long *heap = shmem_calloc(6, sizeof *heap);
    int id = shmemx_am_register(ignore, NULL);

    watching = true;
    shmem_ctx_t contexts[] = {SHMEM_CTX_DEFAULT, new_context(0), new_context(SHMEM_CTX_SERIALIZED),
                              new_context(SHMEM_CTX_PRIVATE)};
    EXPECT(locks > 0); /* creation does lock, which shows that the count works */
    locks = 0;
    for (int i = 0; i < 4; i++) {
        communicate(contexts[i], heap);
        communicate(contexts[i], globals);
        EXPECT_EQ(locks, 0);
    }
    for (int i = 0; i < 200; i++) shmemx_am_send(id, &i, sizeof i, next);
    shmemx_am_quiet();
    EXPECT_EQ(locks, 0);
    watching = false;

    shmem_ctx_destroy(contexts[3]);
    shmem_finalize();
    return 0;
}
