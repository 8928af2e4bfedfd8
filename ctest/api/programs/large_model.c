/* Globals under -mcmodel=medium, which puts large ones in segments of their own. */
#include "expect.h"

#include <shmem.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_BYTES = 300 << 20, COUNT = 1 << 14, SMALLEST_PAGE = 4096 };

_Alignas(1 << 16) char huge[HUGE_BYTES];
const long constants[COUNT] = {[COUNT - 1] = 2};
#ifdef LARGE_DATA
long table[COUNT] = {[COUNT - 1] = 1};
#else
long table[1] = {1};
#endif

static size_t resident_bytes(void) {
    static unsigned char in_memory[HUGE_BYTES / SMALLEST_PAGE];
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = 0;
    EXPECT_EQ(mincore(huge, HUGE_BYTES, (void *)in_memory), 0);
    for (size_t i = 0; i < HUGE_BYTES / page; i++) bytes += (in_memory[i] & 1) * page;
    return bytes;
}

int main(int argc, char **argv) {
    huge[HUGE_BYTES / 2] = 3;
    shmem_init();
    int me = shmem_my_pe(), right = (me + 1) % shmem_n_pes();
    if (argc > 1 && argv[1][0] == 'p') shmem_long_p((long *)&constants[0], 1, right);
    if (argc > 1 && argv[1][0] == 'a') shmem_long_atomic_inc((long *)&constants[COUNT - 1], right);
    long *last = &table[sizeof table / sizeof *table - 1];
    EXPECT(shmem_addr_accessible(&constants[COUNT - 1], right));
    EXPECT_EQ(shmem_long_g(&constants[COUNT - 1], right), 2);
    EXPECT_EQ(shmem_char_g(&huge[HUGE_BYTES / 2], right), 3);
    EXPECT_EQ(shmem_long_atomic_fetch_add(last, 4, right), 1);
    shmem_char_p(&huge[HUGE_BYTES - 1], 6, right);
    shmem_barrier_all();
    EXPECT(*last == 5 && huge[HUGE_BYTES - 1] == 6);
    EXPECT(resident_bytes() < HUGE_BYTES / 10);
    shmem_finalize();
    return 0;
}
