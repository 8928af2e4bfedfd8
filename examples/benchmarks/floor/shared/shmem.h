// The floor for one host: loads, stores and CPU atomics on a shared window. See ../common.h.
#ifndef BENCHMARKS_FLOOR_SHARED_H
#define BENCHMARKS_FLOOR_SHARED_H

#include "../common.h"
#include <sched.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static long *floor_arrivals, floor_barriers;
static bool floor_is_crowded;

// The window is contiguous, so one PE's heap follows another's.
static inline void *floor_at(const void *address, int pe) {
    return (char *)address + (ptrdiff_t)(pe - job.rank) * FLOOR_HEAP_BYTES;
}

// Keeps the compiler from merging the iterations of a timed loop.
static inline void floor_keep(void) { __asm__ volatile("" ::: "memory"); }

static inline long floor_atomic_read(long *source, int pe) {
    return __atomic_load_n((long *)floor_at(source, pe), __ATOMIC_ACQUIRE);
}

static inline void floor_pause(void) {
    if (floor_is_crowded) sched_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static inline void shmem_init(void) {
    floor_start();
    MPI_Win_allocate_shared(FLOOR_HEAP_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, (void *)&job.base,
                            &job.window);
    job.used = -(uintptr_t)job.base % FLOOR_PAGE;
    floor_is_crowded = job.size > sysconf(_SC_NPROCESSORS_ONLN);
    floor_arrivals = shmem_align(0, sizeof(long));
    *floor_arrivals = 0;
    MPI_Barrier(MPI_COMM_WORLD);
}

static inline void shmem_finalize(void) {
    MPI_Win_free(&job.window);
    MPI_Finalize();
}

static inline void shmem_fence(void) { __atomic_thread_fence(__ATOMIC_RELEASE); }

static inline void shmem_quiet(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

static inline void shmem_putmem(void *dest, const void *source, size_t bytes, int pe) {
    if (bytes == sizeof(long))
        memcpy(floor_at(dest, pe), source, sizeof(long));
    else
        memcpy(floor_at(dest, pe), source, bytes);
    floor_keep();
}

static inline void shmem_putmem_nbi(void *dest, const void *source, size_t bytes, int pe) {
    shmem_putmem(dest, source, bytes, pe);
}

static inline void shmem_getmem(void *dest, const void *source, size_t bytes, int pe) {
    shmem_putmem(dest, floor_at(source, pe), bytes, job.rank);
}

static inline void shmem_long_p(long *dest, long value, int pe) {
    *(volatile long *)floor_at(dest, pe) = value;
}

static inline long shmem_long_g(const long *source, int pe) {
    return *(volatile long *)floor_at(source, pe);
}

static inline void shmem_iput64(void *dest, const void *source, ptrdiff_t dest_stride,
                                ptrdiff_t source_stride, size_t count, int pe) {
    char *to = floor_at(dest, pe);
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        memcpy(to + i * dest_stride * 8, (const char *)source + i * source_stride * 8, 8);
    floor_keep();
}

#define shmem_long_iput shmem_iput64

static inline void shmem_long_iget(long *dest, const long *source, ptrdiff_t dest_stride,
                                   ptrdiff_t source_stride, size_t count, int pe) {
    shmem_iput64(dest, floor_at(source, pe), dest_stride, source_stride, count, job.rank);
}

static inline long shmem_long_atomic_fetch_add(long *dest, long value, int pe) {
    return __atomic_fetch_add((long *)floor_at(dest, pe), value, __ATOMIC_ACQ_REL);
}

#define shmem_long_atomic_add shmem_long_atomic_fetch_add

static inline void shmem_ulong_atomic_xor(unsigned long *dest, unsigned long value, int pe) {
    __atomic_fetch_xor((unsigned long *)floor_at(dest, pe), value, __ATOMIC_RELAXED);
}

static inline void shmem_long_wait_until(long *word, IGNORED int equal, long value) {
    while (floor_atomic_read(word, job.rank) != value) floor_pause();
}

// One counter on PE 0.
static inline void shmem_barrier_all(void) {
    long everyone = ++floor_barriers * job.size;
    shmem_long_atomic_fetch_add(floor_arrivals, 1, 0);
    while (floor_atomic_read(floor_arrivals, 0) < everyone) floor_pause();
}

// The other collectives are the plain way: each PE reads what it needs, between two barriers.
static inline void shmem_long_max_to_all(long *dest, const long *source, IGNORED int one,
                                         ACTIVE_SET, IGNORED long *work, IGNORED long *sync) {
    shmem_barrier_all();
    *dest = *source;
    for (int pe = 0; pe < job.size; pe++)
        if (shmem_long_g(source, pe) > *dest) *dest = shmem_long_g(source, pe);
    shmem_barrier_all();
}

static inline void shmem_long_sum_to_all(long *restrict dest, const long *source, int count,
                                         ACTIVE_SET, IGNORED long *work, IGNORED long *sync) {
    shmem_barrier_all();
    shmem_getmem(dest, source, (size_t)count * sizeof *dest, 0);
    for (int pe = 1; pe < job.size; pe++) {
        const long *theirs = floor_at(source, pe);
        for (int i = 0; i < count; i++) dest[i] += theirs[i];
    }
    shmem_barrier_all();
}

static inline void shmem_broadcast64(void *dest, const void *source, size_t count, int root,
                                     ACTIVE_SET, IGNORED long *sync) {
    shmem_barrier_all();
    if (job.rank != root) shmem_getmem(dest, source, count * 8, root);
    shmem_barrier_all();
}

static inline void shmem_fcollect64(void *dest, const void *source, size_t count, ACTIVE_SET,
                                    IGNORED long *sync) {
    shmem_barrier_all();
    for (int pe = 0; pe < job.size; pe++)
        shmem_getmem((int64_t *)dest + (size_t)pe * count, source, count * 8, pe);
    shmem_barrier_all();
}

#define shmem_collect64 shmem_fcollect64

static inline void shmem_alltoall64(void *dest, const void *source, size_t count, ACTIVE_SET,
                                    long *sync) {
    shmem_fcollect64(dest, (const int64_t *)source + (size_t)job.rank * count, count, 0, 0, 0,
                     sync);
}

#endif
