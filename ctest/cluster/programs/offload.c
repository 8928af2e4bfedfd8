/* Stands for a network with RDMA: a put is in its target's memory with no call of the target's.
 * Test hosts share one kernel, so the origin writes into the other process itself. */
#define _GNU_SOURCE
#include "expect.h"

#include <mpi.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <unistd.h>

static struct {
    long process;
    char *heap;
} pes[2];

/* Oriel locks the heap's window first. */
int MPI_Win_lock_all(int assertions, MPI_Win window) {
    int rank, found;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (!pes[rank].process) {
        pes[rank].process = getpid();
        MPI_Win_get_attr(window, MPI_WIN_BASE, (void *)&pes[rank].heap, &found);
        MPI_Allgather(MPI_IN_PLACE, 0, MPI_BYTE, pes, sizeof *pes, MPI_BYTE, MPI_COMM_WORLD);
    }
    return PMPI_Win_lock_all(assertions, window);
}

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    (void)type, (void)their_count, (void)their_type, (void)window;
    struct iovec from = {(void *)source, (size_t)count}, to = {pes[rank].heap + at, (size_t)count};
    EXPECT_EQ(process_vm_writev((pid_t)pes[rank].process, &from, 1, &to, 1, 0), count);
    return MPI_SUCCESS;
}

/* With OFFLOAD_ATOMICS set, the same goes for start-up's swap, which has no rival. */
int MPI_Fetch_and_op(const void *operand, void *old, MPI_Datatype type, int rank, MPI_Aint at,
                     MPI_Op op, MPI_Win window) {
    if (!getenv("OFFLOAD_ATOMICS") || op != MPI_REPLACE || type != MPI_UINT64_T)
        return PMPI_Fetch_and_op(operand, old, type, rank, at, op, window);
    struct iovec to = {old, sizeof(uint64_t)}, from = {pes[rank].heap + at, sizeof(uint64_t)};
    EXPECT_EQ(process_vm_readv((pid_t)pes[rank].process, &to, 1, &from, 1, 0), sizeof(uint64_t));
    return MPI_Put(operand, sizeof(uint64_t), MPI_BYTE, rank, at, 1, type, window);
}
