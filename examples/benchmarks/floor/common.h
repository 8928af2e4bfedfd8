// What the two floors share. A floor is a stand-in for shmem.h that turns the few calls of the
// benchmarks into the bare work, inline and unchecked, so that the same programs measure it:
//   mpicc -O2 -Ifloor/shared rma.c      loads and stores on shared memory
//   mpicc -O2 -Ifloor/mpi rma.c         plain MPI calls
// Only the heap is symmetric, it is never freed, and every collective spans all PEs.
#ifndef BENCHMARKS_FLOOR_COMMON_H
#define BENCHMARKS_FLOOR_COMMON_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#define SHMEM_MAJOR_VERSION 1
#define SHMEM_MINOR_VERSION 4
#define IGNORED __attribute__((unused))
#define ACTIVE_SET IGNORED int start, IGNORED int log_stride, IGNORED int set_size

enum {
    SHMEM_CMP_EQ,
    SHMEM_SYNC_VALUE = 0,
    SHMEM_SYNC_SIZE = 1,
    SHMEM_REDUCE_SYNC_SIZE = 1,
    SHMEM_REDUCE_MIN_WRKDATA_SIZE = 1,
    FLOOR_HEAP_BYTES = 256 << 20,
    FLOOR_PAGE = 4096,
};

static struct {
    int rank, size;
    MPI_Win window;
    char *base;
    size_t used;
} job;

static inline void shmem_barrier_all(void);
static inline void shmem_quiet(void);
static inline long shmem_long_atomic_fetch_add(long *dest, long value, int pe);
static inline long floor_atomic_read(long *source, int pe);
static inline void floor_pause(void);

static inline void floor_start(void) {
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &job.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &job.size);
}

static inline int shmem_my_pe(void) { return job.rank; }

static inline int shmem_n_pes(void) { return *(volatile int *)&job.size; }

static inline void shmem_global_exit(int status) { MPI_Abort(MPI_COMM_WORLD, status); }

static inline int shmem_addr_accessible(const void *address, IGNORED int pe) {
    return (uintptr_t)address - (uintptr_t)job.base < FLOOR_HEAP_BYTES;
}

// Blocks start a whole number of pages from the base.
static inline void *shmem_align(IGNORED size_t alignment, size_t bytes) {
    char *block = job.base + job.used;
    job.used += (bytes + FLOOR_PAGE - 1) / FLOOR_PAGE * FLOOR_PAGE;
    return job.used <= FLOOR_HEAP_BYTES ? block : NULL;
}

static inline void shmem_barrier(ACTIVE_SET, IGNORED long *sync) { shmem_barrier_all(); }

// A ticket lock on PE 0: the upper half of the word counts tickets, the lower half turns.
static inline void shmem_set_lock(long *lock) {
    long word = shmem_long_atomic_fetch_add(lock, 1L << 32, 0), ticket = word >> 32;
    for (; (word & UINT32_MAX) != ticket; word = floor_atomic_read(lock, 0)) floor_pause();
}

static inline void shmem_clear_lock(long *lock) {
    shmem_quiet();
    shmem_long_atomic_fetch_add(lock, 1, 0);
}

#endif
