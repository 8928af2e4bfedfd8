// Known calls from known lines, for three PEs of which 0 and 1 share a host. It is also C++.
#include <shmemx.h>

enum { LARGE = 8192 };

static long words[LARGE];
static volatile int rounds = 5, calls;

__attribute__((noinline)) static void store(int pe) {
    shmem_p(words, 1L, pe); // in store
    calls = calls + 1;
}

int main(int argc, char **argv) {
    shmem_init();
    long *block = (long *)shmem_malloc(sizeof words); // the allocation
    if (shmem_my_pe() == 0) {
        shmemx_region_begin(argc > 1 ? argv[1] : "outer");
        for (int i = 0; i < rounds; i++) {
            store(i % 3); // first caller
            store(2);     // second caller
        }
        shmemx_region_begin("inner");
        shmem_long_put(block, words, LARGE, 2); // the large put
        shmemx_region_end();
        shmem_long_g(block, 1); // outside again
        shmemx_region_end();
    }
    if (argc > 2) shmemx_region_end();
    shmem_barrier_all(); // the barrier
    shmem_finalize();
    return 0;
}
