/* Prints the shortest of a few round trips between two ranks, in milliseconds. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    double shortest = 1e9;
    for (int trip = 0; trip < 5; trip++) {
        double start = MPI_Wtime();
        if (rank == 0) MPI_Send(NULL, 0, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(NULL, 0, MPI_BYTE, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (rank == 1) MPI_Send(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        double time = MPI_Wtime() - start;
        if (time < shortest) shortest = time;
    }
    if (rank == 0) printf("%f\n", shortest * 1e3);
    MPI_Finalize();
    return 0;
}
