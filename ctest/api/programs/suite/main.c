/* Usage: suite TOPIC... */
#include "suite.h"

#include <time.h>

int me, npes, left, right;

static const struct {
    const char *name;
    void (*check)(void);
} topics[] = {
    {"queries", check_queries},     {"heap", check_heap},
    {"transfers", check_transfers}, {"ordering", check_ordering},
    {"atomics", check_atomics},     {"locks", check_locks},
    {"waits", check_waits},         {"contexts", check_contexts},
    {"teams", check_teams},         {"collectives", check_collectives},
    {"leniency", check_leniency},
};

void dawdle(void) { nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL); }

shmem_team_t split_reversed(void) {
    shmem_team_t team;
    shmem_team_config_t config = {.num_contexts = 1};
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, npes - 1, -1, npes, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &team),
              0);
    return team;
}

int main(int argc, char **argv) {
    shmem_init();
    me = shmem_my_pe();
    npes = shmem_n_pes();
    left = (me + npes - 1) % npes;
    right = (me + 1) % npes;
    EXPECT(npes <= MAX_PES);
    for (int i = 1; i < argc; i++) {
        for (size_t t = 0; t < sizeof topics / sizeof *topics; t++) {
            if (strcmp(argv[i], topics[t].name) != 0) continue;
            topics[t].check();
            shmem_barrier_all();
            if (me == 0) puts(topics[t].name);
            fflush(stdout);
        }
    }
    shmem_finalize();
    return 0;
}
