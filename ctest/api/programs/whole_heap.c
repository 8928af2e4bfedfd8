/* Usage: whole_heap BYTES [transfer]. Allocates the whole heap in one block and uses its ends, or
 * moves all of it in one put and one get. */
#include "expect.h"

#include <shmem.h>

enum { MARK_EVERY = (1 << 20) - 3 };

static char mark(size_t index) { return (char)(1 + index % 101); }

static void expect_marks(const char *bytes, size_t size) {
    for (size_t i = 0; i < size - 2; i += MARK_EVERY) EXPECT(bytes[i] == mark(i) && !bytes[i + 1]);
    EXPECT_EQ(bytes[size - 1], mark(size));
}

static void transfer(char *block, size_t size, int pe) {
    char *local = calloc(size, 1);
    for (size_t i = 0; i < size - 2; i += MARK_EVERY) local[i] = mark(i);
    local[size - 1] = mark(size);
    shmem_putmem(block, local, size, pe);
    shmem_quiet();
    for (size_t i = 0; i < size - 2; i += MARK_EVERY) local[i] = local[i + 1] = -1;
    local[size - 1] = 0;
    shmem_getmem(local, block, size, pe);
    expect_marks(local, size);
    free(local);
}

int main(int argc, char **argv) {
    size_t size = strtoull(argv[1], NULL, 10);
    shmem_init();
    int me = shmem_my_pe(), last = shmem_n_pes() - 1;
    shmem_free(shmem_malloc(1));
    char *block = shmem_malloc(size);
    EXPECT(block);
    shmem_char_p(&block[0], 1, last - me);
    shmem_char_p(&block[size - 1], (char)me, last - me);
    shmem_barrier_all();
    EXPECT(block[0] == 1 && block[size - 1] == last - me);
    shmem_barrier_all();
    if (argc > 2 && me == 0) transfer(block, size, last);
    shmem_barrier_all();
    if (argc > 2 && me == last) expect_marks(block, size);
    shmem_free(block);
    shmem_finalize();
    return 0;
}
