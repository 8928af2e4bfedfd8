// Lesson 13. A bug that needs a rare order. The PEs book seats until none is left.
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>

static long seats = 10; // only PE 0's copy is used

static bool book_a_seat(void) {
    long left = shmem_long_atomic_fetch(&seats, 0);
    if (left <= 0) return false;
    shmem_long_atomic_fetch_add(&seats, -1, 0);
    return true;
}

int main(void) {
    shmem_init();
    int me = shmem_my_pe();
    if (me > 0)
        while (book_a_seat()) continue;
    shmem_barrier_all();
    if (me == 0) printf("%ld seats left\n", seats);
    shmem_finalize();
    return 0;
}
