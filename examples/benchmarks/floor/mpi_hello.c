// MPI's own hello world: the floor for start-up time and memory.
#include "../resident.h"
#include <mpi.h>

int main(int argc, char **argv) {
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == size - 1) print_resident_memory();
    MPI_Finalize();
    return 0;
}
