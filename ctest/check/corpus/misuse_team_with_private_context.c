// A team is destroyed before its private context.
// says: PRIVATE
#include "corpus.h"

static void run(void) {
    shmem_team_t team = new_team(0, 1, pes);
    shmem_ctx_t context;
    EXPECT_EQ(shmem_team_create_ctx(team, SHMEM_CTX_PRIVATE, &context), 0);
    if (fixed) shmem_ctx_destroy(context);
    shmem_team_destroy(team); // <-
}
