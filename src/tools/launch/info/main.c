/* The program that `oshrun --info` runs. The library does the reporting, under SHMEM_INFO. */
#include <shmem.h>

int main(void) {
    shmem_init();
    shmem_finalize();
    return 0;
}
