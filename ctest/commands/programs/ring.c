/* Passes a number round the ring. PE 0 then prints the job's size and its arguments. */
#include <shmem.h>
#include <stdio.h>
#include <string.h>

static int received = -1;

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    shmem_int_p(&received, me, (me + 1) % pes);
    shmem_barrier_all();
    int right = received == (me + pes - 1) % pes && !strcmp(SHMEM_VENDOR_STRING, "Oriel");
    if (me == 0) {
        printf("ring of %d\n", pes);
        for (int i = 1; i < argc; i++) printf("[%s]\n", argv[i]);
    }
    shmem_finalize();
    return !right;
}
