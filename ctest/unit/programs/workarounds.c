/* Prints what a version string is taken for, and the workarounds that it gets in a job that has
 * every trait. Arguments: the string, and perhaps a value of ORIEL_WORKAROUNDS. */
#include "mpi-backend/workarounds/table.h"

#include <stdio.h>

int main(int argc, char **argv) {
    struct oriel_forced_workarounds forced;
    const char *complaint = oriel_workarounds_parse(argc > 2 ? argv[2] : NULL, &forced);
    if (complaint) {
        fputs(complaint, stderr);
        return 1;
    }
    struct oriel_mpi_library library = oriel_mpi_identify(argv[1]);
    printf("%s %d.%d\n", library.name ? library.name : "unknown", library.major, library.minor);
    oriel_workarounds_select(library.series, ~0u, forced);
    for (enum oriel_workaround i = 0; i < ORIEL_WORKAROUNDS; i++)
        if (oriel_workaround_on(i)) puts(oriel_workaround_table[i].name);
}
