#include "mpi-backend/workarounds/library.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* The version number follows the marker. Derived libraries may name their origin too, so they come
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

/* These give the name and a number of the library that they derive from, but not its behaviour. */
static const char *const rebranded[] = {"Spectrum MPI", "ParaStation"};

enum { OLDEST_TESTED = 4, NEWEST_TESTED = 5 }; /* of both MPICH and Open MPI */

static enum oriel_mpi_series nearest_series(const char *name, int major, int minor) {
    if (strcmp(name, "Open MPI") == 0) return major < 5 ? ORIEL_OPEN_MPI_4 : ORIEL_OPEN_MPI_5;
    if (major >= 5) return ORIEL_MPICH_5;
    return major == 4 && minor > 0 ? ORIEL_MPICH_4_X : ORIEL_MPICH_4_0;
}

static enum oriel_mpi_series series_of(const char *name, int major, int minor) {
    if (strcmp(name, "Intel MPI") == 0) return ORIEL_INTEL_MPI | ORIEL_OTHER_MPI;
    if (strcmp(name, "Open MPI") != 0 && strcmp(name, "MPICH") != 0) return ORIEL_OTHER_MPI;
    if (major >= 10) return ORIEL_OTHER_MPI; /* a vendor's own numbering */
    bool tested = major >= OLDEST_TESTED && major <= NEWEST_TESTED;
    return nearest_series(name, major, minor) | (tested ? 0 : ORIEL_OTHER_MPI);
}

static const char *real_name(const char *version, const char *claimed) {
    for (size_t i = 0; i < sizeof rebranded / sizeof *rebranded; i++)
        if (strstr(version, rebranded[i])) return rebranded[i];
    return claimed;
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
        const char *name = real_name(version, known[i].name);
        return (struct oriel_mpi_library){name, major, minor, series_of(name, major, minor),
                                          .prefers_libfabric = strstr(version, "ch4:ofi")};
    }
    return (struct oriel_mpi_library){.series = ORIEL_OTHER_MPI};
}
