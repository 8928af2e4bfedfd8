/* After large puts, two threads of every PE use each kind of atomic on every PE at once. */
#include "expect.h"

#include <pthread.h>
#include <shmem.h>

enum { THREADS = 2, ROUNDS = 5, PUTS = 20, PUT_BYTES = 1 << 16 };

struct words {
    unsigned long sum, bits;
};

static struct words in_globals, *in_heap;

static void update(struct words *words, unsigned long bit, int pe) {
    shmem_ulong_atomic_fetch_add(&words->sum, 1, pe);
    for (unsigned long seen = 0, old;; seen = old) {
        old = shmem_ulong_atomic_compare_swap(&words->sum, seen, seen + 1, pe);
        if (old == seen) break;
    }
    shmem_ulong_atomic_fetch_xor(&words->bits, bit, pe);
}

static void *update_all(void *thread) {
    unsigned long bit = 1UL << (THREADS * shmem_my_pe() + *(int *)thread);
    for (int round = 0; round < ROUNDS; round++)
        for (int pe = 0; pe < shmem_n_pes(); pe++) {
            update(in_heap, bit, (shmem_my_pe() + 1 + pe) % shmem_n_pes());
            update(&in_globals, bit, pe);
        }
    return NULL;
}

static void check(const struct words *words) {
    int updaters = THREADS * shmem_n_pes();
    EXPECT_EQ(words->sum, 2 * ROUNDS * updaters);
    EXPECT_EQ(words->bits, (1UL << updaters) - 1); /* ROUNDS is odd */
}

int main(void) {
    int provided, numbers[THREADS] = {0, 1};
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    in_heap = shmem_calloc(1, sizeof *in_heap);
    static char source[PUT_BYTES];
    char *block = shmem_malloc(PUT_BYTES);
    for (int i = 0; i < PUTS; i++)
        shmem_putmem(block, source, PUT_BYTES, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_barrier_all();

    pthread_t sibling;
    pthread_create(&sibling, NULL, update_all, &numbers[1]);
    update_all(&numbers[0]);
    pthread_join(sibling, NULL);
    shmem_barrier_all();
    check(in_heap);
    check(&in_globals);
    shmem_finalize();
}
