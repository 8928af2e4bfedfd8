/* Prints how many PEs share memory with PE 0, and to how many its heap and globals have pointers.
 */
#include "expect.h"

#include <shmem.h>

int main(void) {
    static long global;
    int heaps = 0, globals = 0;
    shmem_init();
    long *block = shmem_malloc(sizeof *block);
    for (int pe = 0; pe < shmem_n_pes(); pe++) {
        heaps += shmem_ptr(block, pe) != NULL;
        globals += shmem_ptr(&global, pe) != NULL;
    }
    if (shmem_my_pe() == 0)
        printf("%d %d %d\n", shmem_team_n_pes(SHMEM_TEAM_SHARED), heaps, globals);
    shmem_free(block);
    shmem_finalize();
    return 0;
}
