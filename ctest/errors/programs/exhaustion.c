/* Fills the heap, writing every byte, and checks that requests then fail on all PEs and do no
 * harm. Prints the heap's size, to the nearest 64 KiB below. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

enum { PIECE = 1 << 16 };

int main(void) {
    shmem_init();
    char *first = shmem_malloc(PIECE);
    size_t total = 0;
    EXPECT(first);
    for (char *piece = first; piece; piece = shmem_malloc(PIECE)) {
        memset(piece, 1 + shmem_my_pe(), PIECE);
        total += PIECE;
    }
    EXPECT_EQ(shmem_malloc(SIZE_MAX), NULL);
    EXPECT_EQ(shmem_calloc(SIZE_MAX / 2 + 2, 2), NULL); /* the product wraps to 2 */
    EXPECT_EQ(shmem_align(4096, PIECE), NULL);
    EXPECT_EQ(shmem_align(1 << 30, 1), NULL);
    EXPECT_EQ(shmem_realloc(first, (size_t)3 * PIECE), NULL);
    EXPECT_EQ(shmem_char_g(&first[PIECE - 1], 0), 1);
    shmem_free(first);
    EXPECT_EQ(shmem_malloc(PIECE), first);
    if (shmem_my_pe() == 0) printf("%zu\n", total);
    shmem_finalize();
    return 0;
}
