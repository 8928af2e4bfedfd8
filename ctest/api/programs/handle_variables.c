/* Reads the handles as a binding for another language does, without their macros. */
#include "expect.h"

#include <shmem.h>

static const void *const macros[] = {SHMEM_TEAM_INVALID, SHMEM_TEAM_WORLD, SHMEM_TEAM_SHARED,
                                     SHMEM_CTX_INVALID, SHMEM_CTX_DEFAULT};

#undef SHMEM_TEAM_INVALID
#undef SHMEM_TEAM_WORLD
#undef SHMEM_TEAM_SHARED
#undef SHMEM_CTX_INVALID
#undef SHMEM_CTX_DEFAULT

int main(void) {
    const void *variables[] = {SHMEM_TEAM_INVALID, SHMEM_TEAM_WORLD, SHMEM_TEAM_SHARED,
                               SHMEM_CTX_INVALID, SHMEM_CTX_DEFAULT};
    for (size_t i = 0; i < sizeof macros / sizeof *macros; i++) EXPECT_EQ(variables[i], macros[i]);
    return 0;
}
