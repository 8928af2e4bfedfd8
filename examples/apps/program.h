/* The command line and the timing that the threaded programs share. It is a header so that each
 * builds from one file: oshcc -O2 -fopenmp mandelbrot.c */
#ifndef EXAMPLES_PROGRAM_H
#define EXAMPLES_PROGRAM_H

#include <getopt.h>
#include <shmem.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { MAX_OPTIONS = 16, MAX_ROUNDS = 99, MAX_THREADS = 256, EVERY_CHOICE = -1 };

/* Takes a number in a range, one of `choices` (whose index is then the number), or any text. */
typedef struct {
    const char *name, *help;
    long *number, least, most;
    const char *const *choices; /* ends with NULL */
    const char **text;
} program_option;

static int me, pes;

static inline void print_usage(FILE *to, const char *program, const program_option *options) {
    fprintf(to, "Usage: oshrun -np N %s [options]\n", program);
    for (const program_option *option = options; option->name; option++) {
        fprintf(to, "  --%-11s %s", option->name, option->help);
        for (int i = 0; option->choices && option->choices[i]; i++)
            fprintf(to, "%s %s", i ? "," : ":", option->choices[i]);
        if (option->number && !option->choices)
            fprintf(to, ": %ld to %ld (%ld)", option->least, option->most, *option->number);
        fprintf(to, "\n");
    }
}

static inline bool take_value(const program_option *option, const char *value) {
    if (option->text) {
        *option->text = value;
        return true;
    }
    if (option->choices) {
        for (long i = 0; option->choices[i]; i++)
            if (strcasecmp(value, option->choices[i]) == 0) return *option->number = i, true;
        return false;
    }
    char *end;
    long number = strtol(value, &end, 10);
    if (end == value || *end || number < option->least || number > option->most) return false;
    *option->number = number;
    return true;
}

/* Starts the library and reads the command line. `options` ends with an empty one. */
static inline void program_start(int argc, char **argv, int thread_level,
                                 const program_option *options) {
    int provided;
    if (shmem_init_thread(thread_level, &provided) != 0 || provided < thread_level) {
        fprintf(stderr, "%s: the library cannot give thread level %d\n", argv[0], thread_level);
        exit(1);
    }
    me = shmem_my_pe();
    pes = shmem_n_pes();

    struct option known[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; options[i].name; i++)
        known[i + 1] = (struct option){options[i].name, required_argument, NULL, i + 1};
    opterr = me == 0;
    int code;
    while ((code = getopt_long(argc, argv, "h", known, NULL)) > 0 && code <= MAX_OPTIONS) {
        if (take_value(&options[code - 1], optarg)) continue;
        if (me == 0) fprintf(stderr, "--%s cannot be '%s'\n", options[code - 1].name, optarg);
        break;
    }
    if (code == -1 && optind == argc) return;
    if (me == 0 && code == -1) fprintf(stderr, "'%s' is not an option\n", argv[optind]);
    if (me == 0) print_usage(code == 'h' ? stdout : stderr, argv[0], options);
    shmem_finalize();
    exit(code == 'h' ? 0 : 2);
}

static inline void require(bool holds, const char *problem) {
    if (holds) return;
    fprintf(stderr, "PE %d: %s\n", me, problem);
    shmem_global_exit(1);
}

static inline void *symmetric_zeros(size_t count, size_t size) {
    void *block = shmem_calloc(count, size);
    require(block != NULL, "the symmetric heap is too small: raise SHMEM_SYMMETRIC_SIZE");
    return block;
}

static inline void *private_zeros(size_t count, size_t size) {
    void *block = calloc(count, size);
    require(block != NULL, "out of memory");
    return block;
}

static inline shmem_ctx_t new_context(long options) {
    shmem_ctx_t context;
    require(shmem_ctx_create(options, &context) == 0, "cannot create a context");
    return context;
}

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Idle threads spin for a while before they sleep, which would slow the next variant. */
static inline void let_threads_rest(void) {
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
}

static inline double max_over_pes(double value) {
    static double mine, all;
    mine = value;
    shmem_sync_all();
    shmem_double_max_reduce(SHMEM_TEAM_WORLD, &all, &mine, 1);
    return all;
}

static inline long sum_over_pes(long value) {
    static long mine, all;
    mine = value;
    shmem_sync_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &all, &mine, 1);
    return all;
}

static inline int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts the values. */
static inline double median(double *values, long count) {
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

#endif
