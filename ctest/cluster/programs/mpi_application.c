/* A plain MPI program, built without Oriel, whose library uses OpenSHMEM. With an argument it asks
 * for a thread level. */
#include <mpi.h>

int library_main(void);

int main(int argc, char **argv) {
    int level;
    if (argc > 1)
        MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
    else
        MPI_Init(&argc, &argv);
    int status = library_main();
    MPI_Finalize();
    return status;
}
