/* Put and get bandwidth by size and number of threads, with a context for each thread: the test of
 * Ozog, Dinan and Seager's slides and, when duplex, of Bouteiller, Herault and Bosilca, "A
 * Multithreaded Communication Substrate for OpenSHMEM". PE 0 works on the last PE's memory. */
#include "../../apps/program.h"

#include <math.h>
#include <omp.h>

enum operation { PUT, GET, OPERATIONS };
static const char *const operation_names[] = {"put", "get", NULL};
enum sharing { PRIVATE, SHARED, DEFAULT };
static const char *const sharing_names[] = {"private", "shared", "default", NULL};
static const char *const direction_names[] = {"one-way", "duplex", NULL};

/* A thread completes its transfers after each window of them. */
enum { WINDOW = 64, PAGE = 4096, MOST_ROWS = 10 };

static long most_threads = 2, least_threads = 1, smallest = 8, largest = 1 << 20;
static long sample_ms = 20, rounds = 5, sharing = PRIVATE, duplex, chosen = EVERY_CHOICE;

/* Each thread has a lane of its own in both. */
static char *sources, *destinations;
static size_t lane_bytes;

static char pattern(int pe, size_t offset) { return (char)(1 + (offset * 7 + pe) % 113); }

static bool is_origin(void) { return me == 0 || (duplex && me == pes - 1); }

static void transfer_windows(shmem_ctx_t context, enum operation operation, size_t size,
                             long windows) {
    size_t lane = omp_get_thread_num() * lane_bytes;
    char *destination = destinations + lane;
    const char *source = sources + lane;
    int peer = pes - 1 - me;
    for (long window = 0; window < windows; window++) {
        for (int i = 0; i < WINDOW; i++)
            if (operation == PUT)
                shmem_ctx_putmem_nbi(context, destination, source, size, peer);
            else
                shmem_ctx_getmem_nbi(context, destination, source, size, peer);
        shmem_ctx_quiet(context);
    }
}

/* From the first thread's start to the last one's end. */
static double time_threads(enum operation operation, size_t size, int threads, long windows) {
    double start = INFINITY, end = 0;
#pragma omp parallel num_threads(threads) reduction(min : start) reduction(max : end)
    {
        require(omp_get_num_threads() == threads, "OpenMP gave too few threads");
        shmem_ctx_t context = sharing == DEFAULT
                                  ? SHMEM_CTX_DEFAULT
                                  : new_context(sharing == PRIVATE ? SHMEM_CTX_PRIVATE : 0);
#pragma omp barrier
        start = seconds_now();
        transfer_windows(context, operation, size, windows);
        end = seconds_now();
        if (sharing != DEFAULT) shmem_ctx_destroy(context);
    }
    return end - start;
}

/* Seconds for one transfer on each thread. */
static double sample(enum operation operation, size_t size, int threads, long windows) {
    for (int lane = 0; lane < threads; lane++) memset(destinations + lane * lane_bytes, 0, size);
    shmem_barrier_all();
    double seconds =
        max_over_pes(is_origin() ? time_threads(operation, size, threads, windows) : 0);
    bool receives = duplex ? is_origin() : me == (operation == PUT ? pes - 1 : 0);
    for (int lane = 0; receives && lane < threads; lane++)
        for (size_t at = lane * lane_bytes; at < lane * lane_bytes + size; at++)
            require(destinations[at] == pattern(pes - 1 - me, at), "the data is wrong");
    return seconds / (double)(windows * WINDOW);
}

static long windows_for_a_sample(enum operation operation, size_t size, int threads) {
    for (long windows = 1;; windows *= 8) {
        double ms = 1e3 * WINDOW * sample(operation, size, threads, windows);
        if (ms * (double)windows * 8 > (double)sample_ms) return (long)((double)sample_ms / ms) + 1;
    }
}

/* The numbers of threads take turns, so that a change in the machine's speed hits them all. */
static void measure(enum operation operation, size_t size) {
    int threads[MOST_ROWS], rows = 0;
    for (long count = least_threads; count < most_threads; count *= 2) threads[rows++] = (int)count;
    threads[rows++] = (int)most_threads;
    sample(operation, size, threads[rows - 1], 1); /* makes the connections and the threads */
    long windows = windows_for_a_sample(operation, size, threads[0]);
    double rates[MOST_ROWS][MAX_ROUNDS];
    for (long round = 0; round < rounds; round++)
        for (int row = 0; row < rows; row++)
            rates[row][round] = (double)(threads[row] * (duplex && pes > 1 ? 2 : 1)) /
                                sample(operation, size, threads[row], windows);
    for (int row = 0; row < rows && me == 0; row++) {
        double rate = median(rates[row], rounds);
        printf("%-4s %10zu %8d %12.1f %12.4g %8.2f\n", operation_names[operation], size,
               threads[row], rate * (double)size / 1e6, rate / 1e6,
               rate / median(rates[0], rounds));
    }
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"threads", "the most threads", &most_threads, 1, MAX_THREADS, NULL, NULL},
        {"fewest", "the fewest threads; rows double", &least_threads, 1, MAX_THREADS, NULL, NULL},
        {"smallest", "the first size in bytes; sizes go up by 8", &smallest, 1, 1 << 30, NULL,
         NULL},
        {"largest", "the limit of sizes", &largest, 1, 1 << 30, NULL, NULL},
        {"operation", "run only one of", &chosen, 0, 0, operation_names, NULL},
        {"contexts", "what threads use", &sharing, 0, 0, sharing_names, NULL},
        {"direction", "whether the last PE sends too", &duplex, 0, 0, direction_names, NULL},
        {"ms", "the length of a sample", &sample_ms, 1, 10000, NULL, NULL},
        {"rounds", "samples of each row", &rounds, 1, MAX_ROUNDS, NULL, NULL},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_MULTIPLE, options);
    if (largest < smallest) largest = smallest;
    lane_bytes = (largest / PAGE + 2) * PAGE;
    /* The half page keeps a load from looking to the processor like the store before it. */
    sources = symmetric_zeros(2 * most_threads * lane_bytes + PAGE, 1);
    destinations = sources + most_threads * lane_bytes + PAGE / 2;
    for (size_t at = 0; at < most_threads * lane_bytes; at++) sources[at] = pattern(me, at);

    if (me == 0)
        printf("%-4s %10s %8s %12s %12s %8s\n", "", "bytes", "threads", "MB/s", "million/s",
               "gain");
    for (enum operation operation = 0; operation < OPERATIONS; operation++)
        for (long size = smallest; size <= largest; size *= 8)
            if (chosen == EVERY_CHOICE || chosen == operation) measure(operation, size);
    if (me == 0) printf("verified\n");
    shmem_finalize();
    return 0;
}
