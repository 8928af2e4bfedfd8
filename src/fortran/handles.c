/* The operators == and /= of the module's teams and contexts. Each gives a default LOGICAL. */
#include "fortran/binding.h"

ORIEL_FORTRAN int shmemx_fortran_same_team(shmem_team_t a, shmem_team_t b) { return a == b; }
ORIEL_FORTRAN int shmemx_fortran_other_team(shmem_team_t a, shmem_team_t b) { return a != b; }
ORIEL_FORTRAN int shmemx_fortran_same_ctx(shmem_ctx_t a, shmem_ctx_t b) { return a == b; }
ORIEL_FORTRAN int shmemx_fortran_other_ctx(shmem_ctx_t a, shmem_ctx_t b) { return a != b; }
