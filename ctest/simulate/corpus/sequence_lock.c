/* The reader checks that the version has not changed, but not that no write was under way. */
// says: expected
#include "../../check/corpus/corpus.h"

static long version, low, high;

static void run(void) {
    if (me == 1) {
        shmem_long_atomic_fetch_inc(&version, 0);
        shmem_long_atomic_swap(&low, 7, 0);
        shmem_long_atomic_swap(&high, 7, 0);
        shmem_long_atomic_fetch_inc(&version, 0);
        return;
    }
    long before, a, b;
    do {
        before = shmem_long_atomic_fetch(&version, 0);
        a = shmem_long_atomic_fetch(&low, 0);
        b = shmem_long_atomic_fetch(&high, 0);
    } while ((fixed && before % 2) || shmem_long_atomic_fetch(&version, 0) != before);
    EXPECT_EQ(a, b);
}
