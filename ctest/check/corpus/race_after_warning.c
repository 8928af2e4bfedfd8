/* A team's number is used as the world's, so the get goes to a PE that it is not in step with. */
// pes: 4
// cure: Mend that first
// never: Put a barrier
#include "corpus.h"

static int value;

static void run(void) {
    shmem_team_t upper = new_team(2, 1, 2);
    if (me < 2) {
        shmem_int_p(&value, 5, me); // <-
        return;
    }
    value = me;
    shmem_team_sync(upper);
    int partner = 1 - shmem_team_my_pe(upper), found;
    if (fixed)
        found = shmem_int_g(&value, shmem_team_translate_pe(upper, partner, SHMEM_TEAM_WORLD));
    else
        found = shmem_int_g(&value, partner); // <-
    if (fixed) EXPECT_EQ(found, me ^ 1);
}
