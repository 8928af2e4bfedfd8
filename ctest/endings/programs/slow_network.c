/* PE 1 exits, and PE 0's quiet towards it takes longer than it takes to find a wait that cannot
 * end. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdbool.h>

static long word;
static _Thread_local bool holds_next_receive;
static _Atomic MPI_Request held = MPI_REQUEST_NULL;
static double until;

int MPI_Irecv(void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
              MPI_Request *request) {
    int code = PMPI_Irecv(data, count, type, rank, tag, comm, request);
    if (holds_next_receive && count == 0) { /* an acknowledgement */
        held = *request;
        holds_next_receive = false;
    }
    return code;
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    *done = 0;
    if (*request != MPI_REQUEST_NULL && *request == held && shmemx_wtime() < until)
        return MPI_SUCCESS;
    return PMPI_Test(request, done, status);
}

int main(void) {
    shmem_init();
    if (shmem_my_pe() == 1) return 0;
    until = shmemx_wtime() + 4;
    holds_next_receive = true;
    shmem_long_p(&word, 1, 1);
    shmem_quiet();
    EXPECT(shmemx_wtime() >= until);
    return 0;
}
