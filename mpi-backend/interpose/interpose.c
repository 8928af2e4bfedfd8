/* liboriel_mpi: lets a program start and end MPI and OpenSHMEM in any order. MPI starts with
 * whichever comes first, and runs while either needs it. It is a library of its own so that
 * liboriel exports no name of MPI's. */
#include "mpi-backend/interpose/replacement.h"
#include "runtime/companions.h"

#include <mpi.h>

static const struct oriel_core *core(void) {
    return shmemx_oriel_services(ORIEL_INTERFACE_VERSION);
}

ORIEL_REPLACEMENT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    return core()->mpi_acquire(argc, argv, required, provided);
}

ORIEL_REPLACEMENT int MPI_Init(int *argc, char ***argv) {
    int provided;
    return core()->mpi_acquire(argc, argv, MPI_THREAD_SINGLE, &provided);
}

/* The keys of MPI_COMM_SELF's attributes, the newest first. */
static struct attribute {
    int key;
    struct attribute *older;
} * _Atomic self_attributes;

ORIEL_REPLACEMENT int MPI_Comm_set_attr(MPI_Comm comm, int comm_keyval, void *attribute_val) {
    int code = PMPI_Comm_set_attr(comm, comm_keyval, attribute_val);
    if (comm != MPI_COMM_SELF || code != MPI_SUCCESS) return code;
    for (const struct attribute *known = self_attributes; known; known = known->older)
        if (known->key == comm_keyval) return code;
    struct attribute *added = core()->allocate(1, sizeof *added);
    added->key = comm_keyval;
    while (!atomic_compare_exchange_weak(&self_attributes, &added->older, added)) continue;
    return code;
}

/* What a program can see of MPI_Finalize, for when the real one must wait for OpenSHMEM. The
 * program may have deleted an attribute, or attached no buffer, so errors mean nothing. */
static void release_programs_resources(void) {
    PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    for (const struct attribute *set = self_attributes; set; set = set->older)
        PMPI_Comm_delete_attr(MPI_COMM_SELF, set->key);
    void *buffer;
    int size;
    PMPI_Buffer_detach((void *)&buffer, &size);
}

ORIEL_REPLACEMENT int MPI_Finalize(void) {
    if (core()->job->phase == ORIEL_RUNNING) release_programs_resources();
    return core()->mpi_release();
}

ORIEL_REPLACEMENT int MPI_Finalized(int *flag) {
    *flag = core()->mpi_released();
    return MPI_SUCCESS;
}
