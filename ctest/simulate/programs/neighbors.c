/* Prints what a PE can tell of its host. */
#include <shmem.h>
#include <stdio.h>

static long word;

int main(void) {
    shmem_init();
    int pointers = 0;
    for (int pe = 0; pe < shmem_n_pes(); pe++) pointers += shmem_ptr(&word, pe) != NULL;
    printf("PE %d shares memory with %d PEs, and has pointers to %d\n", shmem_my_pe(),
           shmem_team_n_pes(SHMEM_TEAM_SHARED), pointers);
    shmem_finalize();
    return 0;
}
