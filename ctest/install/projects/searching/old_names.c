/* Needs the headers under mpp/, liboriel and one companion library. */
#include <mpp/shmemx.h>
#include <stdio.h>

int main(void) {
    char name[SHMEM_MAX_NAME_LEN];
    shmem_init();
    shmem_udcflush();
    shmem_info_get_name(name);
    if (shmem_my_pe() == 0) printf("%s on %d PEs\n", name, shmem_n_pes());
    shmem_finalize();
    return 0;
}
