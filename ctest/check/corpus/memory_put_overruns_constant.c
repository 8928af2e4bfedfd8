// The count is the size in bytes.
// says: source overruns `primes`
#include "corpus.h"

static const int primes[] = {2, 3, 5, 7};
static int copy[16];

static void run(void) {
    if (me == 0) shmem_int_put(copy, primes, fixed ? 4 : sizeof primes, 1); // <-
}
