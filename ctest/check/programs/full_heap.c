/* The checker's gaps and resting blocks take nothing from a heap of 1 MiB. */
#include "expect.h"

#include <shmem.h>

enum { HEAP = 1 << 20, BLOCKS = 4096 };

int main(void) {
    static void *blocks[BLOCKS];
    shmem_init();
    for (int i = 0; i < BLOCKS; i++) EXPECT((blocks[i] = shmem_malloc(HEAP / BLOCKS)));
    for (int i = 0; i < BLOCKS; i++) shmem_free(blocks[i * 1237 % BLOCKS]);
    EXPECT(shmem_malloc(HEAP));
    shmem_finalize();
    return 0;
}
