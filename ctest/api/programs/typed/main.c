/* Usage: typed [STEP]. Checks every STEP-th routine, and prints how many. */
#include "expect.h"
#include "seeded.h"
#include "typed.h"

enum { MAX_ROUTINES = 1800, ROUNDS = 2 };

int me, npes, left, right;
static struct space global_spaces[MAX_ROUTINES];
static struct trial trials[MAX_ROUTINES];

/* Over the rounds, each routine meets the heap and the globals on both of its sides. */
static void prepare(struct trial *trial, int number, int round, struct space *heap_spaces) {
    struct space *spaces[] = {&heap_spaces[number], &global_spaces[number]};
    uint64_t choice = scramble(number);
    *trial = (struct trial){
        .routine = &routines[number],
        .type = routines[number].type,
        .seed = scramble(choice + round),
        .round = round,
        .dest = spaces[round]->dest,
        .source = spaces[(choice + round) % 2]->source,
        .space = spaces[(choice / 2 + round) % 2],
    };
    for (size_t i = 0; i < ELEMENTS; i++) {
        store(trial->type, at(trial, trial->dest, i), sample(trial, me, DEST, i));
        store(trial->type, at(trial, trial->source, i), sample(trial, me, SOURCE, i));
    }
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++) trial->space->sync[i] = SHMEM_SYNC_VALUE;
    trial->space->signal = trial->seed / 4;
}

int main(int argc, char **argv) {
    int step = argc > 1 ? atoi(argv[1]) : 1, count = 0;
    shmem_init();
    me = shmem_my_pe();
    npes = shmem_n_pes();
    left = (me + npes - 1) % npes;
    right = (me + 1) % npes;
    EXPECT(npes <= MAX_PES && routine_count <= MAX_ROUTINES);
    struct space *heap_spaces = shmem_malloc(sizeof global_spaces);

    /* A routine that ignored its context or its team would reach the wrong PE. */
    shmem_team_t reversed;
    shmem_team_config_t config = {.num_contexts = 1};
    shmem_ctx_t ctx;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, npes - 1, -1, npes, &config,
                                       SHMEM_TEAM_NUM_CONTEXTS, &reversed),
              0);
    EXPECT_EQ(shmem_team_create_ctx(reversed, 0, &ctx), 0);

    for (int round = 0; round < ROUNDS; round++) {
        count = 0;
        for (int number = 0; number < routine_count; number += step) {
            struct trial *trial = &trials[count++];
            prepare(trial, number, round, heap_spaces);
            bool own = trial->routine->takes_context;
            trial->call = (struct call){.ctx = own ? ctx : SHMEM_CTX_DEFAULT,
                                        .team = reversed,
                                        .pe = own ? npes - 1 - right : right};
        }
        shmem_barrier_all();
        for (int i = 0; i < count; i++) trials[i].routine->model->act(&trials[i]);
        shmem_ctx_quiet(ctx);
        shmem_barrier_all();
        for (int i = 0; i < count; i++) trials[i].routine->model->verify(&trials[i]);
    }

    shmem_ctx_destroy(ctx);
    shmem_team_destroy(reversed);
    shmem_free(heap_spaces);
    if (me == 0) printf("%d\n", count);
    shmem_finalize();
    return 0;
}
