/* PE 0 initializes once more than it finalizes, so only the others make their last finalize. */
#include <shmem.h>

int main(void) {
    shmem_init();
    if (shmem_my_pe() == 0) shmem_init();
    shmem_finalize();
    return 0;
}
