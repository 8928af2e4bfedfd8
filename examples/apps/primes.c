/* Counts the primes below a limit. The PEs draw blocks of numbers from one atomic counter, so a
 * fast PE takes more of them, and a reduction adds up what they found.
 *
 *   oshrun -np 4 primes [LIMIT]
 */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 1 << 18 };
static const long MAX_LIMIT = 1000000000000;

/* Globals are symmetric: every PE has its own, and can reach the others'. */
static long next_block; /* only PE 0's is used */
static long blocks_done, found, total;

static long count_primes(long first, long end) {
    static char composite[BLOCK];
    memset(composite, 0, sizeof composite);
    for (long factor = 2; factor * factor < end; factor += factor == 2 ? 1 : 2) {
        long multiple = (first + factor - 1) / factor * factor;
        if (multiple < factor * factor) multiple = factor * factor;
        for (; multiple < end; multiple += factor) composite[multiple - first] = 1;
    }
    long count = 0;
    for (long number = first < 2 ? 2 : first; number < end; number++)
        count += !composite[number - first];
    return count;
}

int main(int argc, char **argv) {
    shmem_init();
    char *rest = "";
    long limit = argc > 1 ? strtol(argv[1], &rest, 10) : 100000000;
    if (argc > 2 || *rest || limit < 1 || limit > MAX_LIMIT) {
        if (shmem_my_pe() == 0) fprintf(stderr, "usage: primes [LIMIT, 1 to %ld]\n", MAX_LIMIT);
        shmem_finalize();
        return 2;
    }

    long first;
    while ((first = shmem_atomic_fetch_inc(&next_block, 0) * BLOCK) < limit) {
        found += count_primes(first, first + BLOCK < limit ? first + BLOCK : limit);
        blocks_done++;
    }
    shmem_barrier_all();
    shmem_sum_reduce(SHMEM_TEAM_WORLD, &total, &found, 1);

    if (shmem_my_pe() == 0) {
        for (int pe = 0; pe < shmem_n_pes(); pe++)
            printf("PE %d sieved %ld blocks and found %ld primes\n", pe, shmem_g(&blocks_done, pe),
                   shmem_g(&found, pe));
        printf("There are %ld primes below %ld.\n", total, limit);
    }
    shmem_finalize();
    return 0;
}
