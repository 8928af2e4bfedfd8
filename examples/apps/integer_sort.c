/* A bucket sort of the NAS IS benchmark's keys, with the key exchange of Dinan and Flajslik,
 * "Contexts: A Mechanism for High Throughput Communication in OpenSHMEM". A sender must get its
 * place in each target's buffer before it can put its keys there. */
#include "program.h"

#include <stdint.h>

enum variant { BLOCKING, ONE_CONTEXT, TWO_CONTEXTS, VARIANTS };
static const char *const variant_names[] = {"blocking", "one-context", "two-contexts", NULL};

enum { BUCKET_BITS = 10, BUCKETS = 1 << BUCKET_BITS };
static long key_bits = 20, rounds = 5, chosen = EVERY_CHOICE;

static struct {
    int *keys, *bucketed, key_count;
    int value_bits;
    int *bucket_sizes, *all_bucket_sizes;                /* symmetric */
    int *first_bucket;                                   /* by PE, and one more */
    int *send_offsets;                                   /* by PE, and one more */
    int *send_counts, *receive_counts, *receive_offsets; /* symmetric, by PE */
    int *received, capacity, received_count;             /* symmetric */
    int *sorted;
    shmem_ctx_t contexts[2];
} sort;

/* NAS's generator is x = 5^13 x mod 2^46, and each key is the mean of four of its numbers. */
static void make_keys(long first) {
    const uint64_t multiplier = 1220703125, mask = (UINT64_C(1) << 46) - 1;
    uint64_t x = 314159265;
    for (uint64_t skip = 4 * first, power = multiplier; skip; skip /= 2, power *= power)
        if (skip % 2) x *= power;
    for (int i = 0; i < sort.key_count; i++) {
        uint64_t sum = 0;
        for (int j = 0; j < 4; j++) sum += x = x * multiplier & mask;
        sort.keys[i] = (int)(sum >> (48 - sort.value_bits));
    }
}

static void set_up(void) {
    long total = 1L << key_bits, first = total * me / pes;
    sort.key_count = (int)(total * (me + 1) / pes - first);
    sort.value_bits = key_bits - 4 > BUCKET_BITS ? (int)key_bits - 4 : BUCKET_BITS;
    sort.keys = private_zeros(sort.key_count + 1, sizeof(int));
    sort.bucketed = private_zeros(sort.key_count + 1, sizeof(int));
    sort.first_bucket = private_zeros(pes + 1, sizeof(int));
    sort.send_offsets = private_zeros(pes + 1, sizeof(int));
    sort.bucket_sizes = symmetric_zeros(BUCKETS, sizeof(int));
    sort.all_bucket_sizes = symmetric_zeros(BUCKETS, sizeof(int));
    sort.send_counts = symmetric_zeros(pes, sizeof(int));
    sort.receive_counts = symmetric_zeros(pes, sizeof(int));
    sort.receive_offsets = symmetric_zeros(pes, sizeof(int));
    /* A PE gets its share and at most one bucket more; the fullest holds under 1/256 of all. */
    sort.capacity = (int)(total / pes + total / 256 + 64);
    sort.received = symmetric_zeros(sort.capacity, sizeof(int));
    sort.sorted = private_zeros(sort.capacity, sizeof(int));
    for (int i = 0; i < 2; i++) sort.contexts[i] = new_context(SHMEM_CTX_PRIVATE);
    make_keys(first);
}

static int bucket_of(int key) { return key >> (sort.value_bits - BUCKET_BITS); }

/* Groups the keys by bucket, and gives each PE a run of buckets with about its share of all. */
static void partition(void) {
    memset(sort.bucket_sizes, 0, BUCKETS * sizeof(int));
    for (int i = 0; i < sort.key_count; i++) sort.bucket_sizes[bucket_of(sort.keys[i])]++;
    int starts[BUCKETS + 1] = {0};
    for (int b = 0; b < BUCKETS; b++) starts[b + 1] = starts[b] + sort.bucket_sizes[b];
    shmem_int_sum_reduce(SHMEM_TEAM_WORLD, sort.all_bucket_sizes, sort.bucket_sizes, BUCKETS);

    long given = 0;
    for (int pe = 0, bucket = 0; pe < pes; pe++) {
        while (bucket < BUCKETS && given < (1L << key_bits) * (pe + 1) / pes)
            given += sort.all_bucket_sizes[bucket++];
        sort.first_bucket[pe + 1] = bucket;
        sort.send_offsets[pe + 1] = starts[bucket];
        sort.send_counts[pe] = starts[bucket] - sort.send_offsets[pe];
    }
    for (int i = 0; i < sort.key_count; i++)
        sort.bucketed[starts[bucket_of(sort.keys[i])]++] = sort.keys[i];

    shmem_int_alltoall(SHMEM_TEAM_WORLD, sort.receive_counts, sort.send_counts, 1);
    sort.received_count = 0;
    for (int pe = 0; pe < pes; pe++) {
        sort.receive_offsets[pe] = sort.received_count;
        sort.received_count += sort.receive_counts[pe];
    }
    require(sort.received_count <= sort.capacity, "the keys are spread too unevenly");
}

/* The paper's Listing 4. Returns this PE's seconds. */
static double exchange(enum variant variant) {
    shmem_ctx_t for_gets = sort.contexts[0];
    shmem_ctx_t for_puts = sort.contexts[variant == TWO_CONTEXTS];
    shmem_barrier_all();
    double start = seconds_now();
    for (int pe = 0; pe < pes; pe++) {
        int *place = sort.received + shmem_ctx_int_g(for_gets, &sort.receive_offsets[me], pe);
        const int *keys = sort.bucketed + sort.send_offsets[pe];
        if (variant == BLOCKING)
            shmem_ctx_int_put(for_puts, place, keys, sort.send_counts[pe], pe);
        else
            shmem_ctx_int_put_nbi(for_puts, place, keys, sort.send_counts[pe], pe);
    }
    shmem_ctx_quiet(for_puts);
    double seconds = seconds_now() - start;
    shmem_barrier_all();
    return seconds;
}

static void counting_sort(void) {
    int shift = sort.value_bits - BUCKET_BITS;
    int least = sort.first_bucket[me] << shift, end = sort.first_bucket[me + 1] << shift;
    int *ranks = private_zeros(end - least + 1, sizeof(int));
    for (int i = 0; i < sort.received_count; i++) {
        require(sort.received[i] >= least && sort.received[i] < end, "a key went to the wrong PE");
        ranks[sort.received[i] - least + 1]++;
    }
    for (int value = 0; value < end - least; value++) ranks[value + 1] += ranks[value];
    for (int i = 0; i < sort.received_count; i++)
        sort.sorted[ranks[sort.received[i] - least]++] = sort.received[i];
    free(ranks);
}

static long fingerprint(const int *keys, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
        uint64_t mixed = ((uint64_t)keys[i] + 1) * UINT64_C(0x9e3779b97f4a7c15);
        sum += (long)((mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93) >> 40);
    }
    return sum;
}

/* PEs own ascending ranges, so it remains to check the order on each, and that no key changed. */
static void verify(void) {
    for (int i = 1; i < sort.received_count; i++)
        require(sort.sorted[i - 1] <= sort.sorted[i], "the keys are out of order");
    long change =
        fingerprint(sort.sorted, sort.received_count) - fingerprint(sort.keys, sort.key_count);
    require(sum_over_pes(change) == 0, "keys were lost or changed");
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"keys", "sort 2 to this power keys; NAS's class C is 27", &key_bits, 8, 30, NULL, NULL},
        {"rounds", "sorts of each variant", &rounds, 1, MAX_ROUNDS, NULL, NULL},
        {"variant", "run only one of", &chosen, 0, 0, variant_names, NULL},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_SINGLE, options);
    set_up();

    double exchanges[VARIANTS][MAX_ROUNDS], sorts[VARIANTS][MAX_ROUNDS];
    for (long round = 0; round < rounds; round++)
        for (enum variant variant = 0; variant < VARIANTS; variant++) {
            if (chosen != EVERY_CHOICE && chosen != variant) continue;
            memset(sort.received, -1, sort.capacity * sizeof(int));
            shmem_barrier_all();
            double start = seconds_now();
            partition();
            double exchanged = exchange(variant);
            counting_sort();
            sorts[variant][round] = max_over_pes(seconds_now() - start);
            exchanges[variant][round] = max_over_pes(exchanged);
            verify();
        }

    if (me == 0) {
        printf("%ld keys on %d PEs, verified; medians of %ld rounds\n", 1L << key_bits, pes,
               rounds);
        printf("%-14s %12s %12s\n", "variant", "exchange ms", "sort ms");
        for (enum variant variant = 0; variant < VARIANTS; variant++)
            if (chosen == EVERY_CHOICE || chosen == variant)
                printf("%-14s %12.3f %12.3f\n", variant_names[variant],
                       1e3 * median(exchanges[variant], rounds),
                       1e3 * median(sorts[variant], rounds));
    }
    for (int i = 0; i < 2; i++) shmem_ctx_destroy(sort.contexts[i]);
    shmem_finalize();
    return 0;
}
