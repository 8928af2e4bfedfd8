/* Prints which of several unordered puts arrived last, for many words. */
#include <shmem.h>
#include <stdio.h>

enum { WORDS = 12, PUTS = 4 };

static int words[WORDS];

int main(void) {
    shmem_init();
    for (int i = 0; shmem_my_pe() == 0 && i < WORDS * PUTS; i++)
        shmem_int_p(&words[i / PUTS], i % PUTS, 1);
    shmem_barrier_all();
    for (int i = 0; shmem_my_pe() == 1 && i < WORDS; i++) printf("%d", words[i]);
    shmem_finalize();
    return 0;
}
