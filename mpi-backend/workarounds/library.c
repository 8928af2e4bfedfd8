#include "mpi-backend/workarounds/library.h"

#include <stdlib.h>
#include <string.h>

/* The version number follows the marker. Libraries derived from MPICH may name it too, so they come
 * first. */
static const struct {
    const char *marker, *name;
} known[] = {
    {"Intel(R) MPI Library", "Intel MPI"},
    {"CRAY MPICH version", "Cray MPICH"},
    {"MVAPICH2 Version", "MVAPICH"},
    {"MVAPICH Version", "MVAPICH"},
    {"Open MPI v", "Open MPI"},
    {"MPICH Version", "MPICH"},
};

static enum oriel_mpi_series series_of(const char *name, int major, int minor) {
    if (strcmp(name, "Open MPI") == 0) return major < 5 ? ORIEL_OPEN_MPI_4 : ORIEL_OPEN_MPI_5;
    if (strcmp(name, "Intel MPI") == 0) return ORIEL_INTEL_MPI | ORIEL_OTHER_MPI;
    if (strcmp(name, "MPICH") != 0) return ORIEL_OTHER_MPI;
    if (major >= 5) return ORIEL_MPICH_5;
    return major == 4 && minor > 0 ? ORIEL_MPICH_4_X : ORIEL_MPICH_4_0;
}

struct oriel_mpi_library oriel_mpi_identify(const char *version) {
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        const char *number = strstr(version, known[i].marker);
        if (!number) continue;
        number += strlen(known[i].marker);
        number += strspn(number, " \t:");
        char *end;
        int major = (int)strtol(number, &end, 10);
        if (end == number) continue;
        int minor = *end == '.' ? (int)strtol(end + 1, NULL, 10) : 0;
        return (struct oriel_mpi_library){known[i].name, major, minor,
                                          series_of(known[i].name, major, minor)};
    }
    return (struct oriel_mpi_library){.series = ORIEL_OTHER_MPI};
}
