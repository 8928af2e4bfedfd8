/* Runs as under a launcher whose variables only MPI knows. The test has renamed them to HIDDEN_*,
 * and they have their real names only inside MPI_Init_thread. */
#include "expect.h"

#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>

static long flag, answer;

static void show_variables(bool shown) {
    static const char *const names[] = {"PMIX_RANK",
                                        "PMI_RANK",
                                        "PMI_SIZE",
                                        "MPI_LOCALNRANKS",
                                        "OMPI_COMM_WORLD_RANK",
                                        "OMPI_COMM_WORLD_SIZE",
                                        "OMPI_COMM_WORLD_LOCAL_SIZE"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char hidden[64];
        snprintf(hidden, sizeof hidden, "HIDDEN_%s", names[i]);
        const char *value = getenv(hidden);
        if (shown && value)
            setenv(names[i], value, 1);
        else
            unsetenv(names[i]);
    }
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    show_variables(true);
    int code = PMPI_Init_thread(argc, argv, required, provided);
    show_variables(false);
    return code;
}

int main(int argc, char **argv) {
    (void)argv;
    if (argc > 1 && getenv("HIDDEN_FIRST")) shmem_barrier_all(); /* an error, in one PE alone */
    shmem_init();
    int me = shmem_my_pe(), last = shmem_n_pes() - 1;
    if (me == 0) shmem_long_atomic_set(&flag, shmem_long_atomic_fetch_inc(&answer, last) + 1, last);
    shmem_quiet();
    /* This PE stays outside the library, so only a progress thread can serve another host. */
    while (me == last && !__atomic_load_n(&flag, __ATOMIC_ACQUIRE)) continue;
    shmem_barrier_all();
    EXPECT(answer == (me == last));
    shmem_finalize();
    return 0;
}
