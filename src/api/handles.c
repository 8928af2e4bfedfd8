/* The predefined handles as variables, for languages that cannot read a macro's cast. */
#include <shmem.h>

#undef SHMEM_TEAM_INVALID
#undef SHMEM_TEAM_WORLD
#undef SHMEM_TEAM_SHARED
#undef SHMEM_CTX_INVALID
#undef SHMEM_CTX_DEFAULT

struct shmem_oriel_team *const SHMEM_TEAM_INVALID = (shmem_team_t)0;
struct shmem_oriel_team *const SHMEM_TEAM_WORLD = (shmem_team_t)1;
struct shmem_oriel_team *const SHMEM_TEAM_SHARED = (shmem_team_t)2;
struct shmem_oriel_ctx *const SHMEM_CTX_INVALID = (shmem_ctx_t)0;
struct shmem_oriel_ctx *const SHMEM_CTX_DEFAULT = (shmem_ctx_t)1;
