/* usage: straggler polls | sleeps. PE 0 falls behind on its way out: it polls on in MPI's last
 * waits, or it enters MPI_Finalize late, after acknowledging a put from every PE. */
#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static bool polls, sleeps;

static int linger(int code) {
    int found;
    for (double end = MPI_Wtime() + 0.7; polls && MPI_Wtime() < end;)
        MPI_Iprobe(0, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
    return code;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
    return linger(PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm));
}

int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses) {
    return linger(PMPI_Waitall(count, array_of_requests, array_of_statuses));
}

int MPI_Finalize(void) {
    struct timespec left = {.tv_nsec = 700000000};
    while (sleeps && nanosleep(&left, &left) != 0) continue;
    int code = PMPI_Finalize();
    puts("finalized");
    return code;
}

int main(int argc, char **argv) {
    shmem_init();
    static long word;
    int me = shmem_my_pe();
    shmem_barrier_all();
    shmem_p(&word, 1, 0);
    shmem_finalize();
    polls = me == 0 && argc > 1 && strcmp(argv[1], "polls") == 0;
    sleeps = me == 0 && !polls;
}
