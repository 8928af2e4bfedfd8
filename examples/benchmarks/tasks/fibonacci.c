/* The cost of a fine-grained task: recursive Fibonacci with two tasks in each call and no cut-off,
 * on AsyncSHMEM, on AsyncSHMEM while conditions are pending, and on OpenMP with as many threads. */
#include "../../apps/program.h"

#include <shmem_async.h>

enum variant { ASYNC, ASYNC_WITH_CONDITIONS, OPENMP };

static long argument = 30, conditions = 1000, rounds = 5;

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

    /* The short runs come in many pairs, since their difference is small beside the noise. */
    enum { PAIRS_PER_ROUND = 10 };
    double openmp[MAX_ROUNDS], async[MAX_ROUNDS * PAIRS_PER_ROUND],
        slowdown[MAX_ROUNDS * PAIRS_PER_ROUND];
    long pairs = rounds * PAIRS_PER_ROUND;
    for (long pair = 0; pair < pairs; pair++) {
        if (pair % PAIRS_PER_ROUND == 0) openmp[pair / PAIRS_PER_ROUND] = time_once(OPENMP, flags);
        async[pair] = time_once(ASYNC, flags);
        slowdown[pair] = time_once(ASYNC_WITH_CONDITIONS, flags) / async[pair];
    }
    double openmp_ns = 1e9 * median(openmp, rounds) / tasks;
    double async_ns = 1e9 * median(async, pairs) / tasks;

    if (me == 0) {
        printf("Fibonacci(%ld): %ld tasks on %d workers; elapsed time for each task\n", argument,
               tasks, shmemx_n_workers());
        printf("openmp %8.2f ns\n", openmp_ns);
        printf("async  %8.2f ns, %.3f of OpenMP's\n", async_ns, async_ns / openmp_ns);
        printf("%ld pending conditions change that by %+.1f%%\n", conditions,
               100 * (median(slowdown, pairs) - 1));
    }
    shmem_finalize();
    return 0;
}
