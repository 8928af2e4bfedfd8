/* PE 0 follows the steps in its arguments, for SHMEM_DEBUG to show:
 *   shared, private   make such a context      elsewhere   make a private one on a new thread
 *   reserved          make one on a team with num_contexts = TEAM_CONTEXTS from the environment
 *   disband           destroy that team        a number    destroy that context, counting from 0 */
#include "crew.h"

static shmem_ctx_t contexts[64];
static struct worker owners[MAX_CREW];
static atomic_long placed, finished;

static void own_context(int unused) {
    (void)unused;
    shmem_ctx_t context = new_context(SHMEM_CTX_PRIVATE);
    placed++;
    sleep_until(&finished, 1);
    shmem_ctx_destroy(context);
}

int main(int argc, char **argv) {
    start_pe(SHMEM_THREAD_MULTIPLE);
    const char *wanted = getenv("TEAM_CONTEXTS");
    shmem_team_config_t config = {.num_contexts = wanted ? atoi(wanted) : 0};
    shmem_team_t team;
    shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, 1, &config, SHMEM_TEAM_NUM_CONTEXTS, &team);

    int made = 0, threads = 0;
    for (int i = 1; me == 0 && i < argc; i++) {
        if (strcmp(argv[i], "shared") == 0) {
            contexts[made++] = new_context(0);
        } else if (strcmp(argv[i], "private") == 0) {
            contexts[made++] = new_context(SHMEM_CTX_PRIVATE);
        } else if (strcmp(argv[i], "elsewhere") == 0) {
            start_worker(&owners[threads++], own_context, made++);
            sleep_until(&placed, threads);
        } else if (strcmp(argv[i], "reserved") == 0) {
            shmem_ctx_t gone_with_team;
            EXPECT_EQ(shmem_team_create_ctx(team, 0, &gone_with_team), 0);
            made++;
        } else if (strcmp(argv[i], "disband") == 0) {
            shmem_team_destroy(team);
        } else {
            shmem_ctx_destroy(contexts[atoi(argv[i])]);
            contexts[atoi(argv[i])] = SHMEM_CTX_INVALID;
        }
    }
    finished = 1;
    for (int i = 0; i < threads; i++) join_worker(&owners[i]);
    for (int i = 0; i < made; i++) shmem_ctx_destroy(contexts[i]);
    shmem_finalize();
    return 0;
}
