/* Uses the heap, a global and the program's own memory, and checks that an untouched block takes
 * no room. argv[1] is an alignment that must be granted. */
#include "expect.h"

#include <shmem.h>
#include <stdint.h>
#include <string.h>
#include <sys/statvfs.h>

static long sum, one = 1;

static size_t free_shared_bytes(void) {
    struct statvfs space;
    EXPECT_EQ(statvfs("/dev/shm", &space), 0);
    return space.f_bavail * space.f_frsize;
}

int main(int argc, char **argv) {
    shmem_init();
    int me = shmem_my_pe(), npes = shmem_n_pes();
    size_t alignment = argc > 1 ? strtoul(argv[1], NULL, 0) : 4096;
    EXPECT(shmem_malloc(1));
    long *word = shmem_align(alignment, sizeof *word);
    EXPECT(word && (uintptr_t)word % alignment == 0);
    shmem_long_p(word, me, (me + 1) % npes);
    shmem_barrier_all();
    EXPECT_EQ(*word, (me + npes - 1) % npes);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &sum, &one, 1);
    EXPECT_EQ(sum, npes);
    void *volatile own = malloc(100 << 20);
    EXPECT(own);
    free(own);
    if (argc > 2) {
        size_t size = strtoul(argv[2], NULL, 0), before = free_shared_bytes();
        EXPECT(shmem_malloc(size));
        EXPECT(free_shared_bytes() + size / 2 > before);
    }
    shmem_finalize();
    return 0;
}
