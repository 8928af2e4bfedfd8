/* MPI's calls order a put before a read only if they lead from the writer to the reader, after the
 * put's quiet. */
#include "handoffs.h"

#include <mpi.h>

static int words[5];

static void put(int index) {
    if (me != 0) return;
    shmem_int_p(&words[index], 7, 1);
    shmem_quiet();
}

static void message(bool blocking, MPI_Comm reversed) {
    MPI_Request request;
    if (me == 0) {
        MPI_Send(NULL, 0, MPI_INT, 0, 0, reversed);
    } else if (blocking) {
        MPI_Recv(NULL, 0, MPI_INT, 1, 0, reversed, MPI_STATUS_IGNORE);
    } else {
        MPI_Irecv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, 0, reversed, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    start(argc);
    MPI_Comm reversed;
    MPI_Comm_split(MPI_COMM_WORLD, 0, -me, &reversed);
    int token = 0, sum;

    if (!fixed) MPI_Barrier(MPI_COMM_WORLD);
    put(0);
    if (fixed) MPI_Barrier(MPI_COMM_WORLD);
    if (me == 1) use(shmem_int_g(&words[0], 1)); // races

    put(1);
    MPI_Bcast(&token, 1, MPI_INT, fixed ? 0 : 1, MPI_COMM_WORLD);
    if (me == 1) use(shmem_int_g(&words[1], 1)); // races

    put(2);
    MPI_Reduce(&token, &sum, 1, MPI_INT, MPI_SUM, fixed ? 1 : 0, MPI_COMM_WORLD);
    if (me == 1) use(shmem_int_g(&words[2], 1)); // races

    if (!fixed) message(true, reversed);
    put(3);
    if (fixed) message(true, reversed);
    if (me == 1) use(shmem_int_g(&words[3], 1)); // races

    MPI_Barrier(MPI_COMM_WORLD);
    if (!fixed) message(false, reversed);
    put(4);
    if (fixed) message(false, reversed);
    if (me == 1) use(shmem_int_g(&words[4], 1)); // races

#ifdef UNFOLLOWED
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
#endif
    MPI_Comm_free(&reversed);
    shmem_finalize();
    MPI_Finalize();
    return 0;
}
