/* Which MPI is running. mpi.h cannot tell: libraries that share an ABI can replace each other, and
 * Intel MPI's header calls itself MPICH. */
#ifndef ORIEL_MPI_BACKEND_WORKAROUNDS_LIBRARY_H
#define ORIEL_MPI_BACKEND_WORKAROUNDS_LIBRARY_H

#include <stdbool.h>

/* Releases that get the same workarounds, as bits of a set. */
enum oriel_mpi_series {
    ORIEL_MPICH_4_0 = 1 << 0,  /* and earlier */
    ORIEL_MPICH_4_X = 1 << 1,  /* from 4.1 */
    ORIEL_MPICH_5 = 1 << 2,    /* and later */
    ORIEL_OPEN_MPI_4 = 1 << 3, /* and earlier */
    ORIEL_OPEN_MPI_5 = 1 << 4, /* and later */
    ORIEL_OTHER_MPI = 1 << 5,  /* also comes with the series of an untested major release */
    ORIEL_INTEL_MPI = 1 << 6,  /* comes with ORIEL_OTHER_MPI */
};

struct oriel_mpi_library {
    const char *name; /* NULL if unknown */
    int major, minor;
    enum oriel_mpi_series series;
    bool prefers_libfabric; /* it is built on MPICH, and that is its first choice of network */
};

/* `version` is what MPI_Get_library_version gives. */
struct oriel_mpi_library oriel_mpi_identify(const char *version);

#endif
