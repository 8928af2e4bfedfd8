// Free of races, but not an answer.
#include <shmem.h>
#include <stdio.h>

int main(void) {
    shmem_init();
    puts("TODO");
    shmem_finalize();
    return 0;
}
