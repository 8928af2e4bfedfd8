/* Every kind of one-sided operation completes at a PE that is outside the library. */
#include "expect.h"

#include <shmem.h>
#include <unistd.h>

enum { COUNT = 1 << 15 };

struct target {
    long data[COUNT], counter, lock;
    uint64_t done;
};

static void work_on(struct target *target, shmem_ctx_t ctx) {
    static long local[COUNT] = {1, 2, 3};
    long got[2] = {0};
    shmem_ctx_long_put(ctx, target->data, local, COUNT, 0);
    shmem_ctx_quiet(ctx);
    shmem_ctx_long_iput(ctx, &target->data[1], local, 2, 1, 2, 0);
    shmem_ctx_quiet(ctx);
    shmem_ctx_long_iget(ctx, got, &target->data[1], 1, 2, 2, 0);
    EXPECT(got[0] == 1 && got[1] == 2);
    EXPECT_EQ(shmem_ctx_long_g(ctx, &target->data[2], 0), 3);
    EXPECT_EQ(shmem_ctx_long_atomic_compare_swap(ctx, &target->counter, 0, 5, 0), 0);
    shmem_set_lock(&target->lock);
    shmem_clear_lock(&target->lock);
    shmem_ctx_long_put_signal(ctx, target->data, &local[2], 1, &target->done, 1, SHMEM_SIGNAL_SET,
                              0);
    shmem_ctx_quiet(ctx);
}

int main(void) {
    static struct target global;
    shmem_init();
    struct target *targets[] = {shmem_calloc(1, sizeof global), &global};
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_ctx_create(0, &ctx), 0);
    for (int i = 0; i < 2; i++) {
        if (shmem_my_pe() == shmem_n_pes() - 1) work_on(targets[i], i ? SHMEM_CTX_DEFAULT : ctx);
        while (shmem_my_pe() == 0 && !__atomic_load_n(&targets[i]->done, __ATOMIC_ACQUIRE))
            usleep(500);
    }
    shmem_barrier_all();
    for (int i = 0; shmem_my_pe() == 0 && i < 2; i++)
        EXPECT(targets[i]->data[0] == 3 && targets[i]->counter == 5);
    shmem_ctx_destroy(ctx);
    shmem_free(targets[0]);
    shmem_finalize();
    return 0;
}
