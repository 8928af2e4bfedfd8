/* What PE 0 does between the MPI calls of a stream of large transfers, counted through PMPI. No
 * call may carry much, since MPI can spend that long in it, and the channel must be polled between
 * them. A blocking transfer must also not leave all of its data queued in MPI, and only a little of
 * it until it knows that the network is fast. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <string.h>

enum { BYTES = 80 << 20, MOST_UNPOLLED = 1 << 20, PING_BYTES = 8 };
enum { FIRST_QUEUED = 4 << 20, MOST_QUEUED = 64 << 20 };

static _Thread_local long unpolled, queued, moved;

static void count_transfer(int bytes) {
    if (bytes <= PING_BYTES) {
        queued = 0;
        return;
    }
    moved += bytes;
    unpolled += bytes;
    queued += bytes;
    EXPECT(unpolled <= MOST_UNPOLLED);
    EXPECT(queued <= (queued == moved ? FIRST_QUEUED : MOST_QUEUED));
}

int MPI_Put(const void *source, int count, MPI_Datatype type, int rank, MPI_Aint at,
            int their_count, MPI_Datatype their_type, MPI_Win window) {
    count_transfer(count);
    return PMPI_Put(source, count, type, rank, at, their_count, their_type, window);
}

int MPI_Get(void *dest, int count, MPI_Datatype type, int rank, MPI_Aint at, int their_count,
            MPI_Datatype their_type, MPI_Win window) {
    count_transfer(count);
    return PMPI_Get(dest, count, type, rank, at, their_count, their_type, window);
}

int MPI_Rget(void *dest, int count, MPI_Datatype type, int rank, MPI_Aint at, int their_count,
             MPI_Datatype their_type, MPI_Win window, MPI_Request *request) {
    count_transfer(count);
    return PMPI_Rget(dest, count, type, rank, at, their_count, their_type, window, request);
}

int MPI_Iprobe(int rank, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    unpolled = 0;
    return PMPI_Iprobe(rank, tag, comm, found, status);
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    unpolled = 0;
    return PMPI_Test(request, done, status);
}

int main(void) {
    shmem_init();
    char *block = shmem_malloc(BYTES);
    if (shmem_my_pe() == 0) {
        unpolled = queued = moved = 0;
        for (long i = 0; i < BYTES; i += 4093) block[i] = (char)(i % 251);
        shmem_putmem(block, block, BYTES - 1, 1);
        shmem_quiet();
        memset(block, -1, BYTES);
        shmem_getmem(block, block, BYTES - 1, 1);
        for (long i = 0; i < BYTES; i += 4093) EXPECT_EQ(block[i], (char)(i % 251));
        EXPECT_EQ(block[BYTES - 1], (char)-1);
        EXPECT(moved >= 2L * (BYTES - 1));
    }
    shmem_finalize();
    return 0;
}
