// The target of a put is on the stack.
// says: symmetric
#include "corpus.h"

static long global;

static void run(void) {
    long local = 0;
    shmem_long_p(fixed ? &global : &local, 1, 1 - me); // <-
}
