/* Starting MPI, and Oriel's own communicator. */
#ifndef ORIEL_MPI_BACKEND_RUNTIME_H
#define ORIEL_MPI_BACKEND_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>

/* What the launcher's environment says before MPI starts. */
struct oriel_launch {
    int pe;
    bool known;    /* false with no launcher, and with one that Oriel does not recognize */
    bool alone;    /* surely one process */
    bool one_host; /* surely; false if the launcher does not say */
    bool by_srun;  /* Slurm started the processes itself */
};

struct oriel_launch oriel_mpi_launch(void);
void oriel_mpi_note_world_size(int size);

/* For a job of one process: NULL, or how to cure it if a launcher says that it started more. */
const char *oriel_mpi_wrong_launcher(void);

/* Starts MPI unless it runs. Levels are SHMEM_THREAD_* values; returns the one that MPI gives.
 * `needs_rma` says that windows may carry traffic. A workaround may lower the level, but not below
 * `least_level`. */
int oriel_mpi_start(int thread_level, int least_level, bool needs_rma);

/* Whether MPI has started and not ended. */
bool oriel_mpi_running(void);
bool oriel_mpi_ended(void);

/* Lets MPI count as ended without MPI_Finalize. */
void oriel_mpi_abandon(void);

bool oriel_mpi_on_main_thread(void);

struct oriel_placing {
    int pe, npes;
    int host_pes, host_rank;
    int *host_members; /* ascending; the caller frees it */
};

/* Collective: makes Oriel's communicator, so that its traffic never meets the user's. */
struct oriel_placing oriel_mpi_connect(void);

/* Whether MPI runs, and it falls to Oriel to finalize it unless the program does. */
bool oriel_mpi_owned(void);
void oriel_mpi_take_ownership(void);

/* Whether an MPI call has failed, so that the next one may well crash. */
bool oriel_mpi_failed(void);

/* Says that another PE is ending the job. A call that then fails has most likely lost its peer, so
 * it first waits for the launcher to end this process too. */
void oriel_mpi_expect_deaths(void);
bool oriel_mpi_expects_deaths(void);

/* The first line of MPI's description of itself. */
void oriel_mpi_version(char *text, size_t size);

/* The user's MPI_Init_thread; levels are MPI_THREAD_* values. */
int oriel_mpi_user_init(int *argc, char ***argv, int required, int *provided, int oriel_level,
                        bool needs_rma);

/* Sends the program's MPI_Init to `start`, unless liboriel_mpi or a tool wraps it. An MPI program
 * whose library uses Oriel finds MPI's own first. */
typedef int oriel_mpi_init_fn(int *argc, char ***argv, int required, int *provided);
void oriel_mpi_redirect_init(oriel_mpi_init_fn *start);

/* Whether a call to MPI_Init_thread now comes from Oriel itself. */
bool oriel_mpi_starting(void);

#endif
