/* Work stealing with one counter on each PE, after the example in Ozog, Dinan and Seager's slides
 * on OpenSHMEM's threads and contexts (OpenFabrics Alliance workshop, 2018). Threads do their own
 * PE's tasks, then help the other PEs in turn. Later PEs have longer tasks, so there is work to
 * steal. */
#include "program.h"

#include <stdint.h>

enum variant { DEFAULT_CONTEXT, PRIVATE_CONTEXTS, VARIANTS };
static const char *const variant_names[] = {"default", "private", NULL};

static long tasks = 1024, steps = 10000, threads = 2, rounds = 3, chosen = EVERY_CHOICE;

static long *next_task;   /* symmetric */
static uint64_t *answers; /* symmetric; tasks add to it, so one that ran twice shows */

static uint64_t solve(int pe, long task) {
    uint64_t x = (uint64_t)pe * tasks + task + 1;
    for (long step = 0; step < steps * (pe + 1); step++) {
        x ^= x << 13;
        x ^= x >> 7;
        x ^= x << 17;
    }
    return x;
}

/* Returns how many tasks this thread took from other PEs. */
static long work(enum variant variant) {
    shmem_ctx_t context =
        variant == PRIVATE_CONTEXTS ? new_context(SHMEM_CTX_PRIVATE) : SHMEM_CTX_DEFAULT;
    long stolen = 0;
    for (int visited = 0; visited < pes; visited++) {
        int pe = (me + visited) % pes;
        for (long task; (task = shmem_ctx_long_atomic_fetch_inc(context, next_task, pe)) < tasks;) {
            shmem_ctx_uint64_atomic_add(context, &answers[task], solve(pe, task), pe);
            stolen += pe != me;
        }
    }
    if (variant == PRIVATE_CONTEXTS) shmem_ctx_destroy(context);
    return stolen;
}

static void run(enum variant variant, const uint64_t *expected) {
    double seconds[MAX_ROUNDS];
    long stolen = 0;
    for (long round = 0; round < rounds; round++) {
        *next_task = 0;
        memset(answers, 0, tasks * sizeof *answers);
        shmem_barrier_all();
        double start = seconds_now();
#pragma omp parallel num_threads(threads) reduction(+ : stolen)
        stolen += work(variant);
        shmem_barrier_all();
        seconds[round] = max_over_pes(seconds_now() - start);
        require(memcmp(answers, expected, tasks * sizeof *answers) == 0,
                "a task was lost, or ran twice");
    }
    stolen = sum_over_pes(stolen);
    if (me == 0)
        printf("%-10s %12.0f %10.1f\n", variant_names[variant],
               (double)(tasks * pes) / median(seconds, rounds),
               100.0 * (double)stolen / (double)(tasks * pes * rounds));
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"tasks", "tasks of a PE", &tasks, 1, 1 << 30, NULL, NULL},
        {"steps", "the length of PE 0's tasks", &steps, 0, 1 << 30, NULL, NULL},
        {"threads", "threads of a PE", &threads, 1, MAX_THREADS, NULL, NULL},
        {"rounds", "runs of each variant", &rounds, 1, MAX_ROUNDS, NULL, NULL},
        {"variant", "use only these contexts", &chosen, 0, 0, variant_names, NULL},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_MULTIPLE, options);
    next_task = symmetric_zeros(1, sizeof *next_task);
    answers = symmetric_zeros(tasks, sizeof *answers);
    uint64_t *expected = private_zeros(tasks, sizeof *expected);
    for (long task = 0; task < tasks; task++) expected[task] = solve(me, task);

    if (me == 0) printf("%-10s %12s %10s\n", "contexts", "tasks/s", "% stolen");
    for (enum variant variant = 0; variant < VARIANTS; variant++)
        if (chosen == EVERY_CHOICE || chosen == variant) run(variant, expected);
    if (me == 0)
        printf("%ld tasks on %d PEs of %ld threads, verified\n", tasks * pes, pes, threads);
    free(expected);
    shmem_finalize();
    return 0;
}
