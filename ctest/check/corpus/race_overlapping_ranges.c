// The parts that two PEs put overlap by one byte, and one PE comes late.
// says: [5]`
#include "corpus.h"

static void run(void) {
    char *text = shmem_malloc(16);                              // <-
    if (me == 0) shmem_putmem(text, "hello", fixed ? 5 : 6, 0); // <-
    if (me == 1) usleep(50000);
    if (me == 1) shmem_putmem(text + 5, "world", 6, 0); // <-
}
