/* Uses the heap, and with BALLAST has a different layout of globals. */
#include "expect.h"

#include <shmem.h>

#ifdef BALLAST
char ballast[BALLAST] = {1};
#endif

int main(void) {
    shmem_init();
    char *byte = shmem_calloc(1, 1);
    if (byte) EXPECT_EQ(shmem_char_g(byte, 0), 0);
    shmem_free(byte);
    shmem_finalize();
    return 0;
}
