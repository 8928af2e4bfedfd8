// Lesson 10. This program counts primes, and has two bugs on purpose. One can make it wrong, and
// one makes it slow. docs/tutorial.md finds both.
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>

enum { LIMIT = 1000000 };

static int finished; // on PE 0: how many of the other PEs have sent their count

static bool is_odd_prime(long n) {
    if (n < 3 || n % 2 == 0) return false;
    for (long divisor = 3; divisor * divisor <= n; divisor += 2)
        if (n % divisor == 0) return false;
    return true;
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    long *counts = shmem_calloc(pes, sizeof *counts);

    long count = 0;
    for (long n = me; n < LIMIT; n += pes) count += is_odd_prime(n);

    if (me != 0) {
        shmem_long_p(&counts[me], count, 0);
        shmem_int_atomic_inc(&finished, 0);
    } else {
        shmem_int_wait_until(&finished, SHMEM_CMP_EQ, pes - 1);
        long total = count + 1; // 2 is a prime too
        for (int pe = 1; pe < pes; pe++) total += counts[pe];
        printf("%ld primes below %d\n", total, LIMIT);
    }
    shmem_free(counts);
    shmem_finalize();
    return 0;
}
