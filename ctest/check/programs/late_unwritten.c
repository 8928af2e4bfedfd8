/* One line counts many times in written words, and at last in a word that was never written. */
#include <shmem.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    shmem_init();
    long rounds = atol(argv[argc - 1]);
    int *written = shmem_calloc(1, sizeof(int)), *unwritten = shmem_malloc(sizeof(int));
    for (long left = rounds; shmem_my_pe() == 0 && left >= 0; left--)
        shmem_int_atomic_inc(left ? written : unwritten, 1); // wrong
    shmem_finalize();
    return 0;
}
