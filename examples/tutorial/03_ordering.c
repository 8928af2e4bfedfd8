// Lesson 3. A put returns before it arrives, and may be overtaken. Fence and quiet prevent that.
#include <shmem.h>
#include <stdio.h>

static char letter[32];
static int letter_is_there;

int main(void) {
    shmem_init();
    int me = shmem_my_pe(), last = shmem_n_pes() - 1;

    if (me == 0) {
        const char text[] = "data first, then the flag";
        shmem_putmem(letter, text, sizeof text, last);
        shmem_fence(); // what went to a PE before the fence arrives before what follows it
        shmem_int_atomic_set(&letter_is_there, 1, last);
    }
    if (me == last) {
        shmem_int_wait_until(&letter_is_there, SHMEM_CMP_EQ, 1);
        printf("PE %d read: %s\n", me, letter);
    }
    shmem_barrier_all();

    if (me == 0) {
        char copy[sizeof letter];
        shmem_getmem_nbi(copy, letter, sizeof letter, last); // only starts the transfer
        shmem_quiet();                                       // completes all that was started
        printf("PE 0 read it back: %s\n", copy);
    }
    shmem_finalize();
    return 0;
}
