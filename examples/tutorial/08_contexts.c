// Lesson 8. A context is a stream of operations with a fence and a quiet of its own. With one
// each, threads do not wait for each other's transfers. Compile with -fopenmp.
#include <shmem.h>
#include <stdio.h>

enum { COUNT = 1000, THREADS = 2 };

static long squares[COUNT];

int main(void) {
    int provided;
    if (shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided) != 0) return 1;
    if (provided < SHMEM_THREAD_MULTIPLE) shmem_global_exit(1);
    int me = shmem_my_pe();
    int right = (me + 1) % shmem_n_pes();

#pragma omp parallel num_threads(THREADS)
    {
        shmem_ctx_t ctx; // private: only the thread that makes it will use it
        if (shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx) != 0) shmem_global_exit(1);
#pragma omp for
        for (long i = 0; i < COUNT; i++) shmem_ctx_long_p(ctx, &squares[i], i * i, right);
        shmem_ctx_quiet(ctx); // a barrier completes only the default context
        shmem_ctx_destroy(ctx);
    }
    shmem_barrier_all();

    long sum = 0;
    for (int i = 0; i < COUNT; i++) sum += squares[i];
    printf("PE %d received squares that add up to %ld\n", me, sum);
    shmem_finalize();
    return 0;
}
