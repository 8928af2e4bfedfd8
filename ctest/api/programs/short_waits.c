/* The generic waits and tests on arrays also take short and unsigned short, with their own signs.
 */
#include "expect.h"

#include <shmem.h>

static short words[3] = {-1, 0, 1};
static unsigned short unsigned_words[3] = {65535, 0, 1};

int main(void) {
    shmem_init();
    size_t found[3];
    const int skip_first[3] = {1, 0, 0};
    EXPECT_EQ(shmem_test_any(words, 3, NULL, SHMEM_CMP_LT, 0), 0);
    EXPECT_EQ(shmem_test_any(unsigned_words, 3, NULL, SHMEM_CMP_LT, 0), SIZE_MAX);
    EXPECT_EQ(shmem_test_all(words, 3, NULL, SHMEM_CMP_GE, 0), 0);
    EXPECT_EQ(shmem_test_all(words, 3, skip_first, SHMEM_CMP_GE, 0), 1);
    EXPECT_EQ(shmem_wait_until_some(unsigned_words, 3, found, NULL, SHMEM_CMP_GT, 0), 2);
    EXPECT_EQ(found[1], 2);
    const short wanted[3] = {5, 7, 5};
    shmem_barrier_all();
    shmem_p(&words[1], 7, (shmem_my_pe() + 1) % shmem_n_pes());
    EXPECT_EQ(shmem_wait_until_any_vector(words, 3, NULL, SHMEM_CMP_EQ, wanted), 1);
    shmem_finalize();
}
