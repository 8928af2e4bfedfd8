/* A correct program that leaves something unchecked, as its first argument says. */
#include "expect.h"

#include <dlfcn.h>
#include <shmem.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE_BYTES = 65 << 20, PUTS = 1 << 20 };

static long word, table[PUTS];

#ifdef OWN_FREE
void __libc_free(void *block);
void free(void *block) { __libc_free(block); }
#endif

static void free_large_block(void) {
    void *block = shmem_calloc(1, LARGE_BYTES);
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    shmem_ctx_long_p(ctx, &word, 1, shmem_my_pe());
    shmem_free(block);
    shmem_ctx_destroy(ctx);
}

/* Only PE 1 has the gap, and PE 0 ends the job. */
static void overflow_history_and_exit(void) {
    for (int i = 0; shmem_my_pe() == 1 && i < PUTS; i++) {
        shmem_long_p(&table[i], i, 1);
        shmem_fence();
    }
    shmem_barrier_all();
    if (shmem_my_pe() == 0) shmem_global_exit(0);
}

/* Gets into each of the last `used` of many blocks, with one quiet. */
static void get_into_blocks(int count, int used) {
    long **blocks = calloc(count, sizeof *blocks);
    for (int i = 0; i < count; i++) blocks[i] = malloc(sizeof(long));
    for (int i = count - used; i < count; i++) shmem_long_get_nbi(blocks[i], &word, 1, 0);
    shmem_quiet();
    for (int i = 0; i < count; i++) free(blocks[i]);
    free((void *)blocks);
}

int main(int argc, char **argv) {
    shmem_init();
    shmem_free(shmem_calloc(1, LARGE_BYTES));
    if (!strcmp(argv[1], "free")) free_large_block();
    if (!strcmp(argv[1], "exit")) overflow_history_and_exit();
    if (!strcmp(argv[1], "none")) get_into_blocks(1000, 1000);
    if (!strcmp(argv[1], "buffers")) get_into_blocks(5000, 5000);
    if (!strcmp(argv[1], "blocks")) get_into_blocks(1 << 20, 1);
    for (int i = 2; i < argc; i++) EXPECT(dlopen(argv[i], RTLD_NOW));
    shmem_finalize();
    return 0;
}
