// A PE reads the result of a non-blocking atomic too early.
// says: in use until a quiet
// flags: --check
// chaos
#include "corpus.h"

static int counter = 5;

static void run(void) {
    int ticket = 0;
    shmem_int_atomic_fetch_inc_nbi(&ticket, &counter, 0); // <-
    if (fixed) shmem_quiet();
    EXPECT(ticket >= 5); // <-
}
