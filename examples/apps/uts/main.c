/* Unbalanced Tree Search in the four versions of Grossman et al., "Asynchronous Many-Task
 * Programming With OpenSHMEM". Each PE has ORIEL_WORKERS threads, except in the flat version.
 *   oshcc -O2 -fopenmp *.c -lcrypto -lm */
#include "../program.h"
#include "search.h"

#include <shmemx.h>

enum { VERSIONS = 4 };
static const char *const version_names[] = {"flat", "openmp", "openmp-tasks", "async", NULL};
static search_fn *const searches[VERSIONS] = {search_flat, search_with_openmp,
                                              search_with_openmp_tasks, search_with_async};

/* The counts are those of the UTS 2.1 distribution, but for `tiny`, which is not among its trees.
 */
static const tree trees[] = {
    {"T1", GEOMETRIC, 19, 4, 10, 0, 0, 4130071, 3305118, 10},
    {"T3", BINOMIAL, 42, 2000, 0, 0.124875, 8, 4112897, 3599034, 1572},
    {"T1L", GEOMETRIC, 29, 4, 13, 0, 0, 102181082, 81746377, 13},
    {"T3L", BINOMIAL, 7, 2000, 0, 0.200014, 5, 111345631, 89076904, 17844},
    {"T1XL", GEOMETRIC, 29, 4, 15, 0, 0, 1635119272, 1308100063, 15},
    {"T1XXL", GEOMETRIC, 19, 4, 15, 0, 0, 4230646601, 0, 15},
    {"tiny", GEOMETRIC, 19, 4, 6, 0, 0, 16000, 12839, 6},
};
enum { TREES = sizeof trees / sizeof trees[0] };

typedef struct {
    double seconds[MAX_ROUNDS];
    tally counts;
    double busiest_share; /* of the nodes, on any one PE */
} outcome;

static void run(const tree *shape, int version, long round, outcome *result) {
    node_stack stack = {0};
    tally own = {0};
    let_threads_rest();
    balance_start();
    double start = seconds_now();
    if (me == 0) tree_plant(&stack, &own);
    searches[version](&stack, shmemx_n_workers(), &own);
    result->seconds[round] = max_over_pes(seconds_now() - start);
    free(stack.nodes);

    tally all = {sum_over_pes(own.nodes), sum_over_pes(own.leaves), (long)max_over_pes(own.depth)};
    result->counts = all;
    result->busiest_share = max_over_pes(own.nodes) / all.nodes;
    if (all.nodes == shape->nodes && all.depth == shape->depth &&
        (!shape->leaves || all.leaves == shape->leaves))
        return;
    fprintf(stderr, "%s found %ld nodes, %ld leaves and depth %ld\n", version_names[version],
            all.nodes, all.leaves, all.depth);
    require(false, "these are not the tree's published counts");
}

int main(int argc, char **argv) {
    const char *tree_names[TREES + 1] = {NULL};
    for (int i = 0; i < TREES; i++) tree_names[i] = trees[i].name;
    long tree_index = 0, chosen = EVERY_CHOICE, rounds = 1;
    const program_option options[] = {
        {"tree", "the tree (T1)", .number = &tree_index, .choices = tree_names},
        {"variant", "run only this one", .number = &chosen, .choices = version_names},
        {"rounds", "runs of each, for the median", .number = &rounds, .least = 1,
         .most = MAX_ROUNDS},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_FUNNELED, options);
    const tree *shape = &trees[tree_index];
    tree_choose(shape);
    int first = chosen == EVERY_CHOICE ? 0 : (int)chosen;
    int last = chosen == EVERY_CHOICE ? VERSIONS - 1 : (int)chosen;

    static outcome results[VERSIONS];
    for (long round = 0; round < rounds; round++)
        for (int version = first; version <= last; version++)
            run(shape, version, round, &results[version]);

    if (me == 0) {
        printf("UTS %s on %d PEs of %d threads\n", shape->name, pes, shmemx_n_workers());
        printf("%-13s %11s %11s %6s %8s %9s %11s\n", "variant", "nodes", "leaves", "depth",
               "seconds", "Mnodes/s", "busiest-PE");
    }
    for (int version = first; version <= last && me == 0; version++) {
        outcome *result = &results[version];
        double seconds = median(result->seconds, rounds);
        printf("%-13s %11ld %11ld %6ld %8.3f %9.2f %10.0f%%\n", version_names[version],
               result->counts.nodes, result->counts.leaves, result->counts.depth, seconds,
               result->counts.nodes / seconds / 1e6, 100 * result->busiest_share);
    }
    shmem_finalize();
    return 0;
}
