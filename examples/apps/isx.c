/* ISx, the bucket sort of Hanebutte and Hemstad, in the three versions of Grossman et al.,
 * "Asynchronous Many-Task Programming With OpenSHMEM". It scales weakly: each lane makes the same
 * number of keys and owns one bucket. A PE has one lane for each thread (ORIEL_WORKERS), or in the
 * flat version just one. The versions differ only in the loop over the lanes. */
#include "program.h"

#include <shmem_async.h>
#include <stdint.h>

enum variant { FLAT, OPENMP, TASKS, VARIANTS };
static const char *const variant_names[] = {"flat", "openmp", "tasks", NULL};

enum phase { INPUT, COUNT, BUCKETIZE, EXCHANGE, BARRIER, SORT, TOTAL, PHASES };
static const char *const phase_names[] = {"input",   "count", "bucketize", "exchange",
                                          "barrier", "sort",  "total"};

enum {
    BUCKET_BITS = 13,
    BUCKET_WIDTH = 1 << BUCKET_BITS,
    PADDING = 16, /* keeps the lanes' counters on cache lines of their own */
};

static long key_bits = 22, rounds = 5, chosen = EVERY_CHOICE;

typedef struct {
    uint32_t *keys, *bucketed;
    long *sizes, *ends;    /* by bucket */
    uint32_t *occurrences; /* the sorted result: how often each value of its bucket came */
} lane;

static struct {
    int lanes, buckets;
    long keys, capacity; /* of one lane */
    lane *lane;
    uint32_t *received; /* symmetric: `capacity` keys for each lane */
    long *filled;       /* symmetric, by lane */
} sort;

static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void make_input(int index, void *seed) {
    uint32_t *keys = sort.lane[index].keys;
    uint64_t first = (*(long *)seed * sort.buckets + me * sort.lanes + index) * sort.keys;
    uint64_t range = (uint64_t)sort.buckets * BUCKET_WIDTH;
    for (long i = 0, n = sort.keys; i < n; i++) keys[i] = (mix(first + i) >> 32) * range >> 32;
}

static void count_buckets(int index, void *unused) {
    (void)unused;
    lane own = sort.lane[index];
    memset(own.sizes, 0, sort.buckets * sizeof *own.sizes);
    for (long i = 0, n = sort.keys; i < n; i++) own.sizes[own.keys[i] >> BUCKET_BITS]++;
}

static void bucketize(int index, void *unused) {
    (void)unused;
    lane own = sort.lane[index];
    for (long bucket = 0, start = 0; bucket < sort.buckets; start += own.sizes[bucket++])
        own.ends[bucket] = start;
    for (long i = 0, n = sort.keys; i < n; i++)
        own.bucketed[own.ends[own.keys[i] >> BUCKET_BITS]++] = own.keys[i];
}

/* Each PE starts with its own buckets, so that they do not all send to one PE at once. */
static void exchange(void) {
    for (int step = 0; step < sort.buckets; step++) {
        int bucket = (me * sort.lanes + step) % sort.buckets;
        int pe = bucket / sort.lanes, target = bucket % sort.lanes;
        long total = 0;
        for (int i = 0; i < sort.lanes; i++) total += sort.lane[i].sizes[bucket];
        long offset = shmem_atomic_fetch_add(&sort.filled[target], total, pe);
        require(offset + total <= sort.capacity, "a bucket overflowed");
        for (const lane *from = sort.lane; from < sort.lane + sort.lanes; from++) {
            long size = from->sizes[bucket];
            shmem_put_nbi(sort.received + target * sort.capacity + offset,
                          from->bucketed + from->ends[bucket] - size, size, pe);
            offset += size;
        }
    }
}

static void count_values(int index, void *unused) {
    (void)unused;
    uint32_t *occurrences =
        memset(sort.lane[index].occurrences, 0, BUCKET_WIDTH * sizeof(uint32_t));
    const uint32_t *keys = sort.received + index * sort.capacity;
    for (long i = 0, n = sort.filled[index]; i < n; i++) occurrences[keys[i] % BUCKET_WIDTH]++;
}

static void for_each_lane(enum variant variant, shmemx_loop_fn *body, void *data) {
    if (variant == FLAT) {
        body(0, data);
    } else if (variant == OPENMP) {
#pragma omp parallel for num_threads(sort.lanes)
        for (int index = 0; index < sort.lanes; index++) body(index, data);
    } else {
        shmem_task_scope_begin();
        shmem_parallel_for_nbi(body, data, 0, sort.lanes);
        shmem_task_scope_end();
    }
}

/* The values that the buckets stand for, in order, must be the keys that were made. */
static void verify(void) {
    long surplus = 0, fingerprint = 0;
    for (int index = 0; index < sort.lanes; index++) {
        const lane *own = &sort.lane[index];
        uint64_t least = (uint64_t)(me * sort.lanes + index) * BUCKET_WIDTH;
        for (long i = 0; i < sort.keys; i++) fingerprint -= (long)(mix(own->keys[i]) >> 40);
        for (int value = 0; value < BUCKET_WIDTH; value++) {
            fingerprint += own->occurrences[value] * (long)(mix(least + value) >> 40);
            surplus += own->occurrences[value];
        }
        surplus -= sort.keys;
    }
    require(sum_over_pes(surplus) == 0, "keys were lost or doubled");
    require(sum_over_pes(fingerprint) == 0, "the sorted keys are not those that were made");
}

static void run(enum variant variant, long round, double seconds[PHASES][MAX_ROUNDS]) {
    sort.lanes = variant == FLAT ? 1 : shmemx_n_workers();
    sort.buckets = pes * sort.lanes;
    memset(sort.filled, 0, sort.lanes * sizeof *sort.filled);
    let_threads_rest();
    shmem_barrier_all();

    double starts[PHASES];
    starts[INPUT] = seconds_now();
    for_each_lane(variant, make_input, &round);
    starts[COUNT] = seconds_now();
    for_each_lane(variant, count_buckets, NULL);
    starts[BUCKETIZE] = seconds_now();
    for_each_lane(variant, bucketize, NULL);
    starts[EXCHANGE] = seconds_now();
    exchange();
    starts[BARRIER] = seconds_now();
    shmem_barrier_all();
    starts[SORT] = seconds_now();
    for_each_lane(variant, count_values, NULL);
    starts[TOTAL] = seconds_now();

    for (int phase = 0; phase < TOTAL; phase++)
        seconds[phase][round] = max_over_pes(starts[phase + 1] - starts[phase]);
    seconds[TOTAL][round] = max_over_pes(starts[TOTAL] - starts[INPUT]);
    verify();
}

static void set_up(int lanes) {
    require(max_over_pes(lanes) == lanes, "the PEs differ in their workers: set ORIEL_WORKERS");
    require((long)pes * lanes <= 1L << (32 - BUCKET_BITS), "too many buckets for 32-bit keys");
    sort.keys = 1L << key_bits;
    sort.capacity = sort.keys + sort.keys / 16 + 1024; /* over 15 standard deviations to spare */
    sort.received = symmetric_zeros(lanes * sort.capacity, sizeof *sort.received);
    sort.filled = symmetric_zeros(lanes, sizeof *sort.filled);
    sort.lane = private_zeros(lanes, sizeof *sort.lane);
    for (int index = 0; index < lanes; index++)
        sort.lane[index] = (lane){
            .keys = private_zeros(sort.keys, sizeof(uint32_t)),
            .bucketed = private_zeros(sort.keys, sizeof(uint32_t)),
            .sizes = private_zeros(pes * lanes + PADDING, sizeof(long)),
            .ends = private_zeros(pes * lanes + PADDING, sizeof(long)),
            .occurrences = private_zeros(BUCKET_WIDTH, sizeof(uint32_t)),
        };
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"key-bits", "log2 of the keys of each lane", .number = &key_bits, .least = 0, .most = 30},
        {"variant", "run only this one", .number = &chosen, .choices = variant_names},
        {"rounds", "runs of each, for the median", .number = &rounds, .least = 1,
         .most = MAX_ROUNDS},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_FUNNELED, options);
    set_up(shmemx_n_workers());
    int first = chosen == EVERY_CHOICE ? 0 : (int)chosen;
    int last = chosen == EVERY_CHOICE ? VARIANTS - 1 : (int)chosen;

    static double seconds[VARIANTS][PHASES][MAX_ROUNDS];
    run(last, 0, seconds[last]); /* takes the page faults */
    for (long round = 0; round < rounds; round++)
        for (int variant = first; variant <= last; variant++) run(variant, round, seconds[variant]);

    if (me == 0) {
        printf("ISx on %d PEs, verified; milliseconds on the slowest PE\n%-8s %11s", pes, "variant",
               "keys");
        for (int phase = 0; phase < PHASES; phase++) printf(" %9s", phase_names[phase]);
        for (int variant = first; variant <= last; variant++) {
            long keys = sort.keys * pes * (variant == FLAT ? 1 : shmemx_n_workers());
            printf("\n%-8s %11ld", variant_names[variant], keys);
            for (int phase = 0; phase < PHASES; phase++)
                printf(" %9.2f", 1e3 * median(seconds[variant][phase], rounds));
        }
        printf("\n");
    }
    shmem_finalize();
    return 0;
}
