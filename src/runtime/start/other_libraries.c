#include "runtime/start/other_libraries.h"

#include "base/errors.h"
#include "base/job.h"
#include "base/settings.h"
#include "mpi-backend/runtime.h"
#include "platform/libraries.h"

#define OVERRIDE "If one only passes calls to the other, set ORIEL_LIBRARY_CHECK=off"

static const char *oriels_path(size_t index) {
    return oriel_library_defining("shmemx_oriel_services", index);
}

static bool is_oriel(const char *path) {
    for (size_t i = 0; oriels_path(i); i++)
        if (oriels_path(i) == path) return true;
    return false;
}

static bool has_name_of_openshmem(const char *path) {
    static const char *const names[] = {"libsma.", "libshmem.", "liboshmem.", "libopenshmem.",
                                        "liboshmpi."};
    const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(file, names[i], strlen(names[i])) == 0) return true;
    return false;
}

/* A profiling tool defines shmem_init too, and not every OpenSHMEM has pshmem_init. */
static const char *other_openshmem(void) {
    const char *path;
    for (size_t i = 0; (path = oriel_library_defining("pshmem_init", i)); i++)
        if (!is_oriel(path)) return path;
    for (size_t i = 0; (path = oriel_library_defining("shmem_init", i)); i++)
        if (has_name_of_openshmem(path) && !is_oriel(path)) return path;
    return NULL;
}

void oriel_refuse_other_libraries(struct oriel_site site) {
    if (!oriel_settings.library_check.value) return;
    const char *openshmem = other_openshmem();
    const char *second_mpi = oriel_library_defining("PMPI_Initialized", 1);
    if (!openshmem && !second_mpi) return;

    /* Until Oriel has run on MPI, even a call of MPI_Abort might reach the wrong library. */
    if (oriel_job.phase != ORIEL_RUNNING) oriel_mpi_abandon();
    if (openshmem)
        oriel_fail(site,
                   "two OpenSHMEM libraries are loaded: Oriel (%s) and %s. Build the program and "
                   "all its libraries with Oriel's oshcc. " OVERRIDE,
                   oriels_path(0) ? oriels_path(0) : "linked into the program", openshmem);
    oriel_fail(
        site,
        "two MPI libraries are loaded: %s and %s. Oriel was built for " ORIEL_MPI_NAME
        ", so build the rest of the program for that MPI too. For mpi4py, set "
        "MPICC to its mpicc and run `pip install --force-reinstall --no-cache-dir --no-binary "
        "mpi4py mpi4py`. " OVERRIDE,
        oriel_library_defining("PMPI_Initialized", 0), second_mpi);
}
