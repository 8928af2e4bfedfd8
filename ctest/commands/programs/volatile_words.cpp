// OpenSHMEM 1.3 declared these arguments volatile.
#include <shmem.h>

static volatile long flag = 1, lock;
static volatile int word = 2;

int main() {
    shmem_init();
    shmem_long_wait_until(&flag, SHMEM_CMP_EQ, 1);
    shmem_wait_until(&flag, SHMEM_CMP_EQ, 1);
    shmem_wait(&flag, 0);
    shmem_int_wait(&word, 0);
    shmem_set_lock(&lock);
    shmem_clear_lock(&lock);
    bool right = shmem_test(&word, SHMEM_CMP_EQ, 2) && !shmem_int_test(&word, SHMEM_CMP_EQ, 3);
    shmem_finalize();
    return !right;
}
