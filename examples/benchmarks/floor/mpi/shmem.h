// The floor between hosts: plain MPI calls on one window, with no threads. See ../common.h.
// Puts are not completed locally, since the benchmarks leave their sources alone until a quiet.
#ifndef BENCHMARKS_FLOOR_MPI_H
#define BENCHMARKS_FLOOR_MPI_H

#include "../common.h"
#include <stdbool.h>
#include <unistd.h>

enum { FLOOR_OPERANDS = 512 };

static bool floor_needs_flush;

static inline MPI_Aint floor_offset(const void *address) {
    return (const char *)address - job.base;
}

// Keeps a value for MPI to read later: one flush serves many small operations.
static inline long *floor_operand(long value) {
    static long operands[FLOOR_OPERANDS];
    static size_t used;
    if (used == FLOOR_OPERANDS) {
        MPI_Win_flush_all(job.window);
        used = 0;
    }
    floor_needs_flush = true;
    operands[used] = value;
    return &operands[used++];
}

static inline void shmem_init(void) {
    floor_start();
    MPI_Win_allocate(FLOOR_HEAP_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&job.base,
                     &job.window);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, job.window);
}

static inline void shmem_finalize(void) {
    MPI_Win_unlock_all(job.window);
    MPI_Win_free(&job.window);
    // Without the barrier and the pause, MPICH 4.0 can hang in MPI_Finalize between hosts.
    MPI_Barrier(MPI_COMM_WORLD);
    usleep(100000);
    MPI_Finalize();
}

static inline void shmem_quiet(void) {
    if (floor_needs_flush) MPI_Win_flush_all(job.window);
    floor_needs_flush = false;
}

#define shmem_fence shmem_quiet

static inline void shmem_putmem(void *dest, const void *source, size_t bytes, int pe) {
    MPI_Put(source, (int)bytes, MPI_BYTE, pe, floor_offset(dest), (int)bytes, MPI_BYTE, job.window);
    floor_needs_flush = true;
}

static inline void shmem_putmem_nbi(void *dest, const void *source, size_t bytes, int pe) {
    shmem_putmem(dest, source, bytes, pe);
}

static inline void shmem_getmem(void *dest, const void *source, size_t bytes, int pe) {
    MPI_Get(dest, (int)bytes, MPI_BYTE, pe, floor_offset(source), (int)bytes, MPI_BYTE, job.window);
    MPI_Win_flush_local(pe, job.window);
}

static inline void shmem_long_p(long *dest, long value, int pe) {
    shmem_putmem(dest, floor_operand(value), sizeof value, pe);
}

static inline long shmem_long_g(const long *source, int pe) {
    long value;
    shmem_getmem(&value, source, sizeof value, pe);
    return value;
}

static inline MPI_Datatype floor_vector(size_t count, ptrdiff_t stride) {
    MPI_Datatype type;
    MPI_Type_vector((int)count, 1, (int)stride, MPI_INT64_T, &type);
    MPI_Type_commit(&type);
    return type;
}

static inline void shmem_iput64(void *dest, const void *source, ptrdiff_t dest_stride,
                                ptrdiff_t source_stride, size_t count, int pe) {
    MPI_Datatype here = floor_vector(count, source_stride);
    MPI_Datatype there = floor_vector(count, dest_stride);
    MPI_Put(source, 1, here, pe, floor_offset(dest), 1, there, job.window);
    MPI_Win_flush(pe, job.window);
    MPI_Type_free(&here);
    MPI_Type_free(&there);
}

#define shmem_long_iput shmem_iput64

static inline void shmem_long_iget(long *dest, const long *source, ptrdiff_t dest_stride,
                                   ptrdiff_t source_stride, size_t count, int pe) {
    MPI_Datatype here = floor_vector(count, dest_stride);
    MPI_Datatype there = floor_vector(count, source_stride);
    MPI_Get(dest, 1, here, pe, floor_offset(source), 1, there, job.window);
    MPI_Win_flush_local(pe, job.window);
    MPI_Type_free(&here);
    MPI_Type_free(&there);
}

static inline long shmem_long_atomic_fetch_add(long *dest, long value, int pe) {
    long before;
    MPI_Fetch_and_op(&value, &before, MPI_LONG, pe, floor_offset(dest), MPI_SUM, job.window);
    MPI_Win_flush_local(pe, job.window);
    return before;
}

static inline void floor_pause(void) {
    int ignored;
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &ignored, MPI_STATUS_IGNORE);
}

static inline long floor_atomic_read(long *source, int pe) {
    return shmem_long_atomic_fetch_add(source, 0, pe);
}

static inline void shmem_long_atomic_add(long *dest, long value, int pe) {
    MPI_Accumulate(floor_operand(value), 1, MPI_LONG, pe, floor_offset(dest), 1, MPI_LONG, MPI_SUM,
                   job.window);
}

static inline void shmem_ulong_atomic_xor(unsigned long *dest, unsigned long value, int pe) {
    MPI_Accumulate(floor_operand((long)value), 1, MPI_LONG, pe, floor_offset(dest), 1, MPI_LONG,
                   MPI_BXOR, job.window);
}

static inline void shmem_long_wait_until(long *word, IGNORED int equal, long value) {
    shmem_quiet(); // MPI may hold back the put that the partner is waiting for.
    while (__atomic_load_n(word, __ATOMIC_ACQUIRE) != value) floor_pause();
}

static inline void shmem_barrier_all(void) {
    shmem_quiet();
    MPI_Barrier(MPI_COMM_WORLD);
}

static inline void shmem_long_max_to_all(long *dest, const long *source, int count, ACTIVE_SET,
                                         IGNORED long *work, IGNORED long *sync) {
    MPI_Allreduce(source, dest, count, MPI_LONG, MPI_MAX, MPI_COMM_WORLD);
}

static inline void shmem_long_sum_to_all(long *dest, const long *source, int count, ACTIVE_SET,
                                         IGNORED long *work, IGNORED long *sync) {
    MPI_Allreduce(source, dest, count, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
}

static inline void shmem_broadcast64(void *dest, const void *source, size_t count, int root,
                                     ACTIVE_SET, IGNORED long *sync) {
    MPI_Bcast(job.rank == root ? (void *)source : dest, (int)count, MPI_INT64_T, root,
              MPI_COMM_WORLD);
}

// The sizes may differ, so they are gathered first.
static inline void shmem_collect64(void *dest, const void *source, size_t count, ACTIVE_SET,
                                   IGNORED long *sync) {
    int mine = (int)count, counts[job.size], offsets[job.size];
    MPI_Allgather(&mine, 1, MPI_INT, counts, 1, MPI_INT, MPI_COMM_WORLD);
    for (int pe = 0, total = 0; pe < job.size; total += counts[pe++]) offsets[pe] = total;
    MPI_Allgatherv(source, mine, MPI_INT64_T, dest, counts, offsets, MPI_INT64_T, MPI_COMM_WORLD);
}

static inline void shmem_fcollect64(void *dest, const void *source, size_t count, ACTIVE_SET,
                                    IGNORED long *sync) {
    MPI_Allgather(source, (int)count, MPI_INT64_T, dest, (int)count, MPI_INT64_T, MPI_COMM_WORLD);
}

static inline void shmem_alltoall64(void *dest, const void *source, size_t count, ACTIVE_SET,
                                    IGNORED long *sync) {
    MPI_Alltoall(source, (int)count, MPI_INT64_T, dest, (int)count, MPI_INT64_T, MPI_COMM_WORLD);
}

#endif
