/* The Mandelbrot set with distributed load balancing, in the five variants of Dinan and Flajslik,
 * "Contexts: A Mechanism for High Throughput Communication in OpenSHMEM". Each PE owns a band of
 * the picture and a counter of its jobs. Threads take jobs from all PEs in turn, and put the
 * results back. */
#include "program.h"

#include <errno.h>

enum variant { PROCESSES, THREADS, CONTEXTS, NONBLOCKING, PIPELINED, VARIANTS };
static const char *const variant_names[] = {"processes",   "threads",   "contexts",
                                            "nonblocking", "pipelined", NULL};

static long width = 1024, height = 768, iterations = 1000, job_points = 1024;
static long threads = 2, rounds = 3, chosen = EVERY_CHOICE;
static const char *picture;

static long jobs_per_pe, band_points;
static long *next_job; /* symmetric */
static int *band;      /* symmetric: the iterations that each point takes to escape */

/* Never inlined, so that the check rounds exactly as the runs do. */
__attribute__((noinline)) static void compute(int *results, int pe, long job) {
    double step = 3.2 / (double)width;
    for (long i = 0; i < job_points; i++) {
        long point = pe * band_points + job * job_points + i, row = point / width;
        double cx = -2.25 + step * (double)(point % width);
        double cy = step * ((double)row - (double)(height - 1) / 2), x = 0, y = 0;
        int count = 0;
        for (; count < iterations && x * x + y * y <= 4; count++) {
            double next_x = x * x - y * y + cx;
            y = 2 * x * y + cy;
            x = next_x;
        }
        results[i] = count;
    }
}

/* One thread's round of the PEs that still have jobs. */
struct tour {
    int pe, open_pes;
    bool *finished;
};

/* The next PE, or -1 if all have finished. */
static int next_pe(struct tour *tour) {
    if (tour->open_pes == 0) return -1;
    do tour->pe = (tour->pe + 1) % pes;
    while (tour->finished[tour->pe]);
    return tour->pe;
}

static bool is_job(struct tour *tour, int pe, long job) {
    if (job < jobs_per_pe) return true;
    tour->open_pes -= !tour->finished[pe];
    tour->finished[pe] = true;
    return false;
}

static void work_blocking(struct tour *tour, shmem_ctx_t context, int *results) {
    for (int pe; (pe = next_pe(tour)) >= 0;) {
        long job = shmem_ctx_long_atomic_fetch_inc(context, next_job, pe);
        if (!is_job(tour, pe, job)) continue;
        compute(results, pe, job);
        shmem_ctx_int_put(context, band + job * job_points, results, job_points, pe);
    }
}

/* A job's put travels together with the request for the next job. */
static void work_nonblocking(struct tour *tour, shmem_ctx_t context, int *results) {
    for (int pe; (pe = next_pe(tour)) >= 0;) {
        long job;
        shmem_ctx_long_atomic_fetch_inc_nbi(context, &job, next_job, pe);
        shmem_ctx_quiet(context);
        if (!is_job(tour, pe, job)) continue;
        compute(results, pe, job);
        shmem_ctx_int_put_nbi(context, band + job * job_points, results, job_points, pe);
    }
}

struct stage {
    shmem_ctx_t context;
    int *results;
    int pe;
    long job;
};

static void request_job(struct tour *tour, struct stage *stage) {
    stage->pe = next_pe(tour);
    if (stage->pe >= 0)
        shmem_ctx_long_atomic_fetch_inc_nbi(stage->context, &stage->job, next_job, stage->pe);
}

/* While one stage computes, the other's last put and next request are under way. */
static void work_pipelined(struct tour *tour, shmem_ctx_t context, int *results) {
    struct stage stages[2] = {
        {.context = context, .results = results},
        {.context = new_context(SHMEM_CTX_SERIALIZED), .results = results + job_points},
    };
    request_job(tour, &stages[0]);
    request_job(tour, &stages[1]);
    shmem_ctx_quiet(context);
    for (int turn = 0; stages[turn].pe >= 0; turn = !turn) {
        struct stage *stage = &stages[turn];
        bool has_job = is_job(tour, stage->pe, stage->job);
        if (has_job) compute(stage->results, stage->pe, stage->job);
        /* Before new traffic starts, since a network may deliver in order. */
        shmem_ctx_quiet(stages[!turn].context);
        if (has_job)
            shmem_ctx_int_put_nbi(stage->context, band + stage->job * job_points, stage->results,
                                  job_points, stage->pe);
        request_job(tour, stage);
    }
    shmem_ctx_destroy(stages[1].context);
}

static void work(enum variant variant) {
    struct tour tour = {.pe = me, .open_pes = pes, .finished = private_zeros(pes, sizeof(bool))};
    int *results = private_zeros(2 * job_points, sizeof(int));
    shmem_ctx_t context =
        variant < CONTEXTS ? SHMEM_CTX_DEFAULT : new_context(SHMEM_CTX_SERIALIZED);
    if (variant == PIPELINED)
        work_pipelined(&tour, context, results);
    else if (variant == NONBLOCKING)
        work_nonblocking(&tour, context, results);
    else
        work_blocking(&tour, context, results);
    if (context != SHMEM_CTX_DEFAULT) shmem_ctx_destroy(context);
    free(results);
    free(tour.finished);
}

static double draw(enum variant variant) {
    memset(band, -1, band_points * sizeof(int));
    *next_job = 0;
    shmem_barrier_all();
    double start = seconds_now();
#pragma omp parallel num_threads(variant == PROCESSES ? 1 : threads)
    work(variant);
    shmem_barrier_all();
    return max_over_pes(seconds_now() - start);
}

/* From navy through white to orange as points take longer to escape, and black inside the set. */
static void put_colour(int count, FILE *file) {
    static const int ramp[][3] = {{8, 16, 64}, {32, 107, 203}, {237, 255, 255}, {255, 170, 0}};
    enum { STEPS = 12, LAST = 3 * STEPS - 1 };
    int shade = count < LAST ? count : LAST;
    const int *from = ramp[shade / STEPS], *to = ramp[shade / STEPS + 1];
    for (int c = 0; c < 3; c++)
        fputc(count == iterations ? 0 : from[c] + (to[c] - from[c]) * (shade % STEPS) / STEPS,
              file);
}

static bool write_picture(int *scratch) {
    FILE *file = fopen(picture, "wb");
    if (!file) return false;
    fprintf(file, "P6\n%ld %ld\n255\n", width, height);
    for (long point = 0; point < width * height; point++) {
        if (point % band_points == 0)
            shmem_int_get(scratch, band, band_points, (int)(point / band_points));
        put_colour(scratch[point % band_points], file);
    }
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

static void report(double seconds[VARIANTS][MAX_ROUNDS]) {
    printf("%ld x %ld points on %d PEs of %ld threads, verified; medians of %ld rounds\n", width,
           height, pes, threads, rounds);
    printf("%-12s %10s %12s %s\n", "variant", "ms", "Mpoints/s",
           chosen == EVERY_CHOICE ? " against threads" : "");
    for (enum variant variant = 0; variant < VARIANTS; variant++) {
        if (chosen != EVERY_CHOICE && chosen != variant) continue;
        double time = median(seconds[variant], rounds);
        printf("%-12s %10.1f %12.3f", variant_names[variant], 1e3 * time,
               (double)(width * height) / time / 1e6);
        if (chosen == EVERY_CHOICE) printf(" %16.2f", median(seconds[THREADS], rounds) / time);
        printf("\n");
    }
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"width", "points in a row", &width, 1, 1 << 20, NULL, NULL},
        {"height", "rows", &height, 1, 1 << 20, NULL, NULL},
        {"iterations", "the most for a point", &iterations, 1, 1 << 30, NULL, NULL},
        {"job", "points in a job", &job_points, 1, 1 << 24, NULL, NULL},
        {"threads", "threads of a PE", &threads, 1, MAX_THREADS, NULL, NULL},
        {"rounds", "runs of each variant", &rounds, 1, MAX_ROUNDS, NULL, NULL},
        {"variant", "run only one of", &chosen, 0, 0, variant_names, NULL},
        {"picture", "the PPM file to write", NULL, 0, 0, NULL, &picture},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_MULTIPLE, options);
    jobs_per_pe = (width * height - 1) / (pes * job_points) + 1;
    band_points = jobs_per_pe * job_points;
    next_job = symmetric_zeros(1, sizeof(long));
    band = symmetric_zeros(band_points, sizeof(int));
    int *expected = private_zeros(band_points, sizeof(int));
    for (long job = 0; job < jobs_per_pe; job++) compute(expected + job * job_points, me, job);

    double seconds[VARIANTS][MAX_ROUNDS];
    for (long round = 0; round < rounds; round++)
        for (enum variant variant = 0; variant < VARIANTS; variant++) {
            if (chosen != EVERY_CHOICE && chosen != variant) continue;
            seconds[variant][round] = draw(variant);
            require(memcmp(band, expected, band_points * sizeof(int)) == 0, "a point is wrong");
        }
    if (me == 0) report(seconds);
    if (me == 0 && picture && !write_picture(expected)) {
        fprintf(stderr, "cannot write %s: %s\n", picture, strerror(errno));
        shmem_global_exit(1);
    }
    free(expected);
    shmem_finalize();
    return 0;
}
