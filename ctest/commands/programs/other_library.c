/* Stands for a program whose shmem_init is another library's, though it has loaded Oriel too. */
#include <shmem.h>
#include <stdio.h>

void shmem_init(void) { fputs("another library\n", stdout); }

int main(void) {
    int major, minor;
    shmem_info_get_version(&major, &minor);
    shmem_init();
    return 0;
}
