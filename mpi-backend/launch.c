/* What launchers say in the environment. */
#include "mpi-backend/runtime.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* The number in the first of two variables that is set, or -1. */
static int launcher_number(const char *first, const char *second) {
    const char *text = getenv(first) ? getenv(first) : getenv(second);
    return text ? (int)strtol(text, NULL, 10) : -1;
}

static atomic_bool alone_in_mpi;

void oriel_mpi_note_world_size(int size) { alone_in_mpi = size == 1; }

struct oriel_launch oriel_mpi_launch(void) {
    int pe = launcher_number("PMIX_RANK", "PMI_RANK");
    if (pe < 0) pe = launcher_number("OMPI_COMM_WORLD_RANK", "SLURM_PROCID");
    int size = launcher_number("OMPI_COMM_WORLD_SIZE", "PMI_SIZE");
    int local = launcher_number("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS");
    /* No launcher looks the same as one whose variables Oriel does not know, until MPI says. */
    if (pe < 0 && size < 0 && !getenv("PMI_PORT"))
        return (struct oriel_launch){.alone = alone_in_mpi, .one_host = alone_in_mpi};
    return (struct oriel_launch){
        .pe = pe < 0 ? 0 : pe,
        .known = true,
        .alone = size == 1,
        .one_host = size == 1 || (size > 0 && size == local),
        /* mpiexec may use srun for its own daemons, and says how many processes a host has. */
        .by_srun = size != 1 && local < 0 && getenv("SLURM_STEP_ID"),
    };
}

const char *oriel_mpi_wrong_launcher(void) {
    static const struct {
        const char *variable, *launcher, *alternative;
    } launchers[] = {
        {"OMPI_COMM_WORLD_SIZE", "Open MPI's launcher", ""},
        {"PMI_SIZE", "a PMI launcher, such as MPICH's,", ""},
        {"SLURM_STEP_NUM_TASKS", "srun", ", or give srun the --mpi= that this MPI needs"},
    };
    static char complaint[1024];
    complaint[0] = '\0';
    for (size_t i = 0; i < sizeof launchers / sizeof *launchers; i++) {
        const char *text = getenv(launchers[i].variable);
        long size = text ? strtol(text, NULL, 10) : 0;
        /* An mpiexec speaks for srun, which only starts its daemons. The shell of `srun --pty` is
         * one task of many, but a program typed there runs alone on purpose. */
        bool is_srun = launchers[i].alternative[0];
        if (is_srun && (complaint[0] || getenv("SLURM_PTY_PORT"))) break;
        if (size == 1) return NULL;
        if (size > 1)
            snprintf(complaint, sizeof complaint,
                     "%s started %ld processes (%s), but each is a job of one PE, since it does "
                     "not fit the MPI that Oriel was built with. Use Oriel's `oshrun -np %ld "
                     "PROGRAM` or `%s -n %ld PROGRAM`%s. For separate jobs of one PE, set "
                     "ORIEL_EXPECT_PES=1",
                     launchers[i].launcher, size, launchers[i].variable, size, ORIEL_MPI_LAUNCHER,
                     size, launchers[i].alternative);
    }
    return complaint[0] ? complaint : NULL;
}
