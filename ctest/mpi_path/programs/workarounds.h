/* Where a workaround changes what the tests of the MPI path should see. */
#ifndef MPI_PATH_TESTS_WORKAROUNDS_H
#define MPI_PATH_TESTS_WORKAROUNDS_H

#include <mpi.h>
#include <stdbool.h>

#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION >= 5
static const bool bitwise_by_swap = true;
#else
static const bool bitwise_by_swap = false;
#endif

#endif
