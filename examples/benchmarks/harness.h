// The timing loop and command line that the benchmarks share, in OpenSHMEM 1.4 calls.
// It is a header so that each program builds from one file: oshcc -O2 rma.c
#ifndef BENCHMARKS_HARNESS_H
#define BENCHMARKS_HARNESS_H

#include <ctype.h>
#include <shmem.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SHMEM_IS_AT_LEAST(major, minor)                                                            \
    (SHMEM_MAJOR_VERSION * 100 + SHMEM_MINOR_VERSION >= (major)*100 + (minor))

enum { MAX_SIZES = 64, SAMPLES = 5 };
#ifndef ROW_TIME_LIMIT_SECONDS
#define ROW_TIME_LIMIT_SECONDS 60
#endif
#define DEFAULT_SIZES "8,64,1k,8k,64k,256k,1m,4m,16m"

// One line of output for each size. Every PE calls every function.
typedef struct {
    const char *name;
    void (*prepare)(size_t size);
    // Does the operation `count` times.
    void (*run)(size_t size, long count);
    // Whether this PE's data is right after `total` operations since prepare.
    bool (*check)(size_t size, long total);
    // The only size that the row has, or 0 if it takes the sizes of the command line.
    size_t fixed_size;
    // Set, in place of run and check, by a row that is no timed loop. PE 0's value is printed.
    double (*measure)(size_t size);
    const char *unit;
} bench_row;

static struct {
    const bench_row *rows;
    size_t row_count;
    char **wanted;
    int wanted_count;
    size_t sizes[MAX_SIZES], size_count, largest_size;
    long sample_ns;
    long *scratch;
    long *pair_sync; // NULL unless only PEs 0 and 1 run the rows
} bench;
static int me, pes;

static inline long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000L + now.tv_nsec;
}

// Every PE must call this; the first says why.
static inline void refuse(const char *problem, const char *text) {
    if (me == 0) {
        fprintf(stderr,
                "%s: %s\nusage: [--sizes 8,1k,1m] [--ms PER_SAMPLE] [ROW...]\nrows:", problem,
                text);
        for (size_t i = 0; i < bench.row_count; i++) fprintf(stderr, " %s", bench.rows[i].name);
        fprintf(stderr, "\n");
    }
    shmem_finalize();
    exit(2);
}

static inline void require(bool holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "PE %d: %s\n", me, problem);
    shmem_global_exit(1);
    abort();
}

static inline void *symmetric(size_t bytes) {
    void *block = shmem_align(4096, bytes);
    require(block != NULL, "the heap is too small: raise SHMEM_SYMMETRIC_SIZE or lower --sizes");
    return block;
}

// Never 0, and different for each PE and index.
static inline long pattern(int pe, size_t index) { return (long)(index + 1) * 4099 + pe; }

static inline void fill(long *words, size_t count, int pe) {
    for (size_t i = 0; i < count; i++) words[i] = pattern(pe, i);
}

// Whether the words are those that `fill` gave to `pe`, from index `first` on.
static inline bool holds_pattern(const long *words, size_t count, int pe, size_t first) {
    long difference = 0;
    for (size_t i = 0; i < count; i++) difference |= words[i] ^ pattern(pe, first + i);
    return difference == 0;
}

// Among the PEs that run the rows.
static inline void bench_barrier(void) {
    if (bench.pair_sync)
        shmem_barrier(0, 0, 2, bench.pair_sync);
    else
        shmem_barrier_all();
}

static inline long max_over_pes(long value) {
    long *source = bench.scratch, *dest = source + 1, *sync = source + 2;
    *source = value;
    bench_barrier();
    shmem_long_max_to_all(dest, source, 1, 0, 0, pes, sync + SHMEM_REDUCE_SYNC_SIZE, sync);
    value = *dest;
    bench_barrier();
    return value;
}

static inline int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline double median(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

// The time of the slowest PE. Each PE leaves the barrier that ends max_over_pes just before.
static inline long time_batch(const bench_row *row, size_t size, long count) {
    long start = now_ns();
    row->run(size, count);
    return max_over_pes(now_ns() - start);
}

// Nanoseconds an operation: the median of several batches, each about one sample long.
static inline double time_row(const bench_row *row, size_t size) {
    long count = 1, total = 1;
    time_batch(row, size, count); // Takes the page faults and makes the connections.
    // Two long batches in a row end the search, since one may be an interrupt.
    for (int long_batches = 0; long_batches < 2;) {
        long elapsed = time_batch(row, size, count);
        total += count;
        long_batches = elapsed * 2 >= bench.sample_ns ? long_batches + 1 : 0;
        if (long_batches == 0) count *= elapsed * 16 < bench.sample_ns ? 8 : 2;
    }
    double samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = (double)time_batch(row, size, count) / (double)count;
        total += count;
    }
    if (!row->check(size, total)) {
        fprintf(stderr, "PE %d: %s of size %zu gave wrong data\n", me, row->name, size);
        shmem_global_exit(1);
    }
    return median(samples, SAMPLES);
}

static inline void run_row(const bench_row *row, size_t size) {
    alarm(ROW_TIME_LIMIT_SECONDS);
    if (row->prepare) row->prepare(size);
    bench_barrier();
    double value = row->measure ? row->measure(size) : time_row(row, size);
    bench_barrier();
    if (me != 0) return;
    printf("%-16s %10zu %16.2f %s\n", row->name, size, value, row->unit ? row->unit : "ns");
    fflush(stdout);
}

static inline void parse_sizes(const char *text) {
    const char *problem = "--sizes takes up to 64 multiples of 8, from 8 to 1024m";
    bench.size_count = bench.largest_size = 0;
    for (const char *next = text;;) {
        char *end;
        double size = strtod(next, &end);
        int suffix = tolower((unsigned char)*end);
        if (suffix == 'k' || suffix == 'm') {
            size *= suffix == 'k' ? 1024 : 1024 * 1024;
            end++;
        }
        if (!(size >= 8 && size <= 1 << 30) || (size_t)size % 8 != 0) refuse(problem, text);
        if ((*end != ',' && *end != '\0') || bench.size_count == MAX_SIZES) refuse(problem, text);
        bench.sizes[bench.size_count++] = (size_t)size;
        if ((size_t)size > bench.largest_size) bench.largest_size = (size_t)size;
        if (*end == '\0') return;
        next = end + 1;
    }
}

static inline void parse_sample_time(const char *text) {
    char *end;
    double ms = strtod(text, &end);
    if (*end != '\0' || !(ms > 0 && ms <= 2000)) refuse("--ms takes a number up to 2000", text);
    bench.sample_ns = (long)(ms * 1e6);
}

static inline const bench_row *find_row(const char *name) {
    for (size_t i = 0; i < bench.row_count; i++)
        if (strcmp(bench.rows[i].name, name) == 0) return &bench.rows[i];
    refuse("no such row or option", name);
    return NULL;
}

static inline void time_is_up(int signal_number) {
    (void)signal_number;
    static const char message[] = "a row took longer than its time limit\n";
    _exit(write(STDERR_FILENO, message, sizeof message - 1) < 0 ? 4 : 3);
}

// Starts the library and reads the command line.
static inline void bench_start(int argc, char **argv, const bench_row *rows, size_t row_count,
                               const char *default_sizes) {
    signal(SIGALRM, time_is_up);
    alarm(ROW_TIME_LIMIT_SECONDS);
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    bench.rows = rows;
    bench.row_count = row_count;
    bench.sample_ns = 2000000;
    bench.wanted = argv + 1;
    parse_sizes(default_sizes);
    for (int i = 1; i < argc; i++) {
        if (i + 1 < argc && strcmp(argv[i], "--sizes") == 0)
            parse_sizes(argv[++i]);
        else if (i + 1 < argc && strcmp(argv[i], "--ms") == 0)
            parse_sample_time(argv[++i]);
        else if (find_row(argv[i]))
            bench.wanted[bench.wanted_count++] = argv[i];
    }
    size_t words = 3 + SHMEM_REDUCE_SYNC_SIZE + SHMEM_REDUCE_MIN_WRKDATA_SIZE;
    bench.scratch = symmetric(words * sizeof(long));
    for (size_t i = 0; i < words; i++) bench.scratch[i] = SHMEM_SYNC_VALUE;
}

static inline void require_two_pes(void) {
    if (pes < 2) refuse("this program needs 2 PEs or more", "start it with oshrun -np 2");
}

static inline void run_rows(void) {
    if (me == 0) printf("# %-14s %10s %16s unit, on %d PEs\n", "row", "size", "value", pes);
    size_t count = bench.wanted_count ? (size_t)bench.wanted_count : bench.row_count;
    for (size_t i = 0; i < count; i++) {
        const bench_row *row = bench.wanted_count ? find_row(bench.wanted[i]) : &bench.rows[i];
        if (row->fixed_size)
            run_row(row, row->fixed_size);
        else
            for (size_t s = 0; s < bench.size_count; s++) run_row(row, bench.sizes[s]);
    }
}

// Runs the rows that the command line names, or all, and ends the library.
static inline int bench_run(void) {
    run_rows();
    shmem_finalize();
    return 0;
}

#endif
