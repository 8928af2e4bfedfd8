/* What launchers say in the environment. */
#include "mpi-backend/runtime.h"

#include <stdlib.h>

/* The number in the first of two variables that is set, or -1. */
static int launcher_number(const char *first, const char *second) {
    const char *text = getenv(first) ? getenv(first) : getenv(second);
    return text ? (int)strtol(text, NULL, 10) : -1;
}

struct oriel_launch oriel_mpi_launch(void) {
    int pe = launcher_number("PMIX_RANK", "PMI_RANK");
    if (pe < 0) pe = launcher_number("OMPI_COMM_WORLD_RANK", "SLURM_PROCID");
    int size = launcher_number("OMPI_COMM_WORLD_SIZE", "PMI_SIZE");
    int local = launcher_number("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
    bool alone = size == 1 || (pe < 0 && size < 0 && !getenv("PMI_PORT"));
    /* mpiexec may use srun for its own daemons, and says how many processes it has on a host. */
    bool by_srun = !alone && local < 0 && getenv("SLURM_STEP_ID");
    return (struct oriel_launch){pe < 0 ? 0 : pe, alone, alone || (size > 0 && size == local),
                                 by_srun};
}
