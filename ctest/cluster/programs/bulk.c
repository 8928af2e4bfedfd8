/* Large transfers between the first PE and the last, which are on different hosts. None may use a
 * window, no message may be long, and a fence, a signal and a quiet must each wait for the data. */
#include "expect.h"

#include <mpi.h>
#include <pthread.h>
#include <shmem.h>
#include <stdatomic.h>

enum { THREADS = 3, MEDIUM = 40001, IN_FLIGHT = 70, AREA = MEDIUM * IN_FLIGHT };
enum { SMALL = 64, LONGEST_MESSAGE = 1 << 20 };

static atomic_long window_bytes, windows_created;
static unsigned char *heap, global[AREA];
static uint64_t flags[THREADS];
static int other;

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    if (count > SMALL || their_type != type) window_bytes += count;
    return PMPI_Put(source, count, type, rank, at, their_count, their_type, window);
}

int MPI_Win_create(void *base, MPI_Aint bytes, int unit, MPI_Info hints, MPI_Comm comm,
                   MPI_Win *window) {
    windows_created++;
    return PMPI_Win_create(base, bytes, unit, hints, comm, window);
}

int MPI_Isend(const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    EXPECT(count <= LONGEST_MESSAGE);
    return PMPI_Isend(data, count, type, rank, tag, comm, request);
}

static void fill(unsigned char *bytes, size_t seed) {
    for (size_t i = 0; i < AREA; i++) bytes[i] = (unsigned char)((i + seed) % 251);
}

/* From the end, which arrives last. */
static void check(const unsigned char *bytes, size_t seed) {
    for (size_t i = AREA; i-- > 0;)
        if (bytes[i] != (i + seed) % 251) EXPECT_EQ(bytes[i], (i + seed) % 251);
}

enum way { MANY_AND_FENCE, BLOCKING_AND_FENCE, SIGNAL, PE_QUIET, WAYS };

static void put_then_flag(shmem_ctx_t ctx, enum way way, unsigned char *area, unsigned char *local,
                          uint64_t *flag, uint64_t value) {
    if (way == SIGNAL) {
        shmem_ctx_putmem_signal(ctx, area, local, AREA, flag, value, SHMEM_SIGNAL_SET, other);
        return;
    }
    for (size_t at = 0; way == MANY_AND_FENCE && at < AREA; at += MEDIUM)
        shmem_ctx_putmem_nbi(ctx, area + at, local + at, MEDIUM, other);
    if (way == BLOCKING_AND_FENCE) {
        shmem_ctx_putmem(ctx, area, local, AREA, other);
        fill(local, 0);
    }
    if (way == PE_QUIET) {
        shmem_ctx_putmem_nbi(ctx, area, local, AREA, other);
        shmem_ctx_pe_quiet(ctx, &other, 1);
    } else {
        shmem_ctx_fence(ctx);
    }
    shmem_ctx_uint64_atomic_set(ctx, flag, value, other);
}

/* Both PEs do the same at once. Two threads share the default context. */
static void *exchange(void *flag) {
    size_t thread = (size_t)((uint64_t *)flag - flags);
    unsigned char *area = thread == 0 ? global : heap + thread * AREA, *local = malloc(AREA);
    shmem_ctx_t ctx = SHMEM_CTX_DEFAULT;
    if (thread == 2) EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &ctx), 0);
    for (enum way way = 0; way < WAYS; way++) {
        size_t seed = 1 + thread * WAYS + way;
        fill(local, seed + 100 * (size_t)other);
        put_then_flag(ctx, way, area, local, flag, 2 * way + 1);
        shmem_uint64_wait_until(flag, SHMEM_CMP_GE, 2 * way + 1);
        check(area, seed + 100 * (size_t)shmem_my_pe());
        shmem_ctx_quiet(ctx);

        fill(local, 0);
        if (way % 2) shmem_ctx_getmem(ctx, local, area, AREA, other);
        for (size_t at = 0; way % 2 == 0 && at < AREA; at += MEDIUM)
            shmem_ctx_getmem_nbi(ctx, local + at, area + at, MEDIUM, other);
        if (way % 2 == 0) shmem_ctx_quiet(ctx);
        check(local, seed + 100 * (size_t)other);
        shmem_ctx_uint64_atomic_set(ctx, flag, 2 * way + 2, other);
        shmem_uint64_wait_until(flag, SHMEM_CMP_GE, 2 * way + 2);
    }
    if (thread == 2) shmem_ctx_destroy(ctx);
    free(local);
    return NULL;
}

/* The blocks are too large for a strided record. Each call is checked as soon as it is complete. */
static void exchange_strided(size_t block) {
    enum { BLOCKS = 5, GAP = 3 };
    unsigned char *local = malloc(AREA), *back = calloc(AREA, 1);
    ptrdiff_t packed = (ptrdiff_t)block, spread = packed + GAP;
    fill(local, block);
    shmem_uchar_ibput(heap, local, spread, packed, block, BLOCKS, other);
    fill(local, 0);
    shmem_quiet();
    shmem_uchar_ibget(back, heap, packed, spread, block, BLOCKS, other);
    for (size_t i = BLOCKS * block; i-- > 0;) EXPECT_EQ(back[i], (i + block) % 251);
    shmem_getmem(back, heap + (BLOCKS - 1) * spread, 1, other);
    EXPECT_EQ(back[0], BLOCKS * block % 251);
    free(local);
    free(back);
}

int main(void) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    heap = shmem_malloc((size_t)THREADS * AREA);
    other = shmem_n_pes() - 1 - shmem_my_pe();
    if (shmem_my_pe() == 0 || other == 0) {
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, exchange, &flags[i]);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
        exchange_strided(10001);
        exchange_strided(MEDIUM);
        exchange_strided(200001);
    }
    EXPECT_EQ(window_bytes, 0);
    EXPECT(windows_created <= 1); /* the heap's, between real hosts */
    shmem_finalize();
    return 0;
}
