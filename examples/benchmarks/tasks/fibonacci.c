/* The cost of a fine-grained task: recursive Fibonacci with two tasks in each call and no cut-off,
 * on AsyncSHMEM, on AsyncSHMEM while conditions are pending, and on OpenMP with as many threads. */
#include "../../apps/program.h"

#include <shmem_async.h>

enum variant { ASYNC, ASYNC_WITH_CONDITIONS, OPENMP, VARIANTS };

static long argument = 30, conditions = 1000, rounds = 11;

/* The word holds the argument, and then the result. */
static void async_fibonacci(void *word) {
    long *n = word;
    if (*n < 2) return;
    long a = *n - 1, b = *n - 2;
    shmem_task_scope_begin();
    shmem_task_nbi(async_fibonacci, &a);
    shmem_task_nbi(async_fibonacci, &b);
    shmem_task_scope_end();
    *n = a + b;
}

static void openmp_fibonacci(long *n) {
    if (*n < 2) return;
    long a = *n - 1, b = *n - 2;
#pragma omp task shared(a)
    openmp_fibonacci(&a);
#pragma omp task shared(b)
    openmp_fibonacci(&b);
#pragma omp taskwait
    *n = a + b;
}

static long fibonacci(long n) {
    long value = 0;
    for (long next = 1; n--; value = next - value) next += value;
    return value;
}

static void do_nothing(void *unused) { (void)unused; }

static double time_once(enum variant variant, long *flags) {
    long pending = variant == ASYNC_WITH_CONDITIONS ? conditions : 0, word = argument;
    let_threads_rest();
    for (long i = 0; i < pending; i++)
        shmem_task_nbi_when(do_nothing, NULL, &flags[i], SHMEM_CMP_NE, flags[i]);

    double start = seconds_now();
    if (variant == OPENMP) {
#pragma omp parallel num_threads(shmemx_n_workers())
#pragma omp single
        openmp_fibonacci(&word);
    } else {
        async_fibonacci(&word);
    }
    double seconds = seconds_now() - start;

    require(word == fibonacci(argument), "the result is wrong");
    for (long i = 0; i < pending; i++) shmem_atomic_inc(&flags[i], me);
    shmem_barrier_all();
    return seconds;
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"n", "the argument", .number = &argument, .least = 2, .most = 50},
        {"conditions", "how many are pending", .number = &conditions, .least = 1, .most = 1000000},
        {"rounds", "runs of each, for the median", .number = &rounds, .least = 1,
         .most = MAX_ROUNDS},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_FUNNELED, options);
    long *flags = symmetric_zeros(conditions, sizeof *flags);
    long tasks = 2 * fibonacci(argument + 1) - 2;

    double seconds[VARIANTS][MAX_ROUNDS], cost[VARIANTS];
    for (long round = 0; round < rounds; round++)
        for (int variant = 0; variant < VARIANTS; variant++)
            seconds[variant][round] = time_once(variant, flags);
    for (int variant = 0; variant < VARIANTS; variant++)
        cost[variant] = 1e9 * median(seconds[variant], rounds) / tasks;

    if (me == 0) {
        printf("Fibonacci(%ld): %ld tasks on %d workers; elapsed time for each task\n", argument,
               tasks, shmemx_n_workers());
        printf("openmp     %8.2f ns\n", cost[OPENMP]);
        printf("async      %8.2f ns, %.3f of OpenMP's\n", cost[ASYNC], cost[ASYNC] / cost[OPENMP]);
        printf("conditions %8.2f ns, %+.1f%% with %ld pending\n", cost[ASYNC_WITH_CONDITIONS],
               100 * (cost[ASYNC_WITH_CONDITIONS] / cost[ASYNC] - 1), conditions);
    }
    shmem_finalize();
    return 0;
}
