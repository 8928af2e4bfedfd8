/* Uses the heap. */
#include "expect.h"

#include <shmem.h>

int main(void) {
    shmem_init();
    char *byte = shmem_calloc(1, 1);
    if (byte) EXPECT_EQ(shmem_char_g(byte, 0), 0);
    shmem_free(byte);
    shmem_finalize();
    return 0;
}
