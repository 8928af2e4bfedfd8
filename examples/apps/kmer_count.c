/* Counts the k-mers, the substrings of length k, in reads of a made-up genome. Each k-mer goes as
 * an active message to the PE that owns it, whose handler counts it in a hash table. The result is
 * the spectrum: how many k-mers occur once, twice, and so on. */
#include "program.h"

#include <shmemx.h>
#include <stdatomic.h>
#include <stdint.h>

enum { READ_LENGTH = 100, SPECTRUM = 8 };

static long k = 21, genome_length = 1000000, reads = 50000;

/* Handlers may run on several threads at once, so the table uses atomics. */
static struct slot {
    _Atomic uint64_t key; /* the k-mer plus 1, or 0 if the slot is free */
    atomic_long count;
} * table;
static uint64_t slots;

static uint64_t hash(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static void count_kmer(const void *payload, size_t bytes, int pe, void *state) {
    (void)bytes, (void)pe, (void)state;
    uint64_t key = *(const uint64_t *)payload + 1, first = hash(key) % slots;
    for (uint64_t i = 0; i < slots; i++) {
        struct slot *slot = &table[(first + i) % slots];
        uint64_t found = 0;
        if (!atomic_compare_exchange_strong(&slot->key, &found, key) && found != key) continue;
        slot->count++;
        return;
    }
    require(false, "the hash table is full");
}

/* A base takes two bits. */
static void send_kmers(long read, int count_id) {
    uint64_t start = hash(~(uint64_t)read) % (uint64_t)(genome_length - READ_LENGTH + 1), kmer = 0;
    for (int i = 0; i < READ_LENGTH; i++) {
        kmer = (kmer << 2 | hash(start + i) % 4) & ((UINT64_C(1) << 2 * k) - 1);
        if (i >= k - 1) shmemx_am_send(count_id, &kmer, sizeof kmer, (int)(hash(kmer) % pes));
    }
}

static void print_spectrum(double seconds) {
    long spectrum[SPECTRUM + 1] = {0}, counted = 0;
    for (uint64_t i = 0; i < slots; i++) {
        long count = table[i].count;
        spectrum[count < SPECTRUM ? count : SPECTRUM]++;
        counted += count;
    }
    for (int times = 1; times <= SPECTRUM; times++) {
        long kmers = sum_over_pes(spectrum[times]);
        if (me == 0) printf("%d%s times: %ld\n", times, times == SPECTRUM ? " or more" : "", kmers);
    }
    counted = sum_over_pes(counted);
    if (me == 0)
        printf("counted %ld k-mers, %.1f million a second\n", counted,
               (double)counted / seconds / 1e6);
}

int main(int argc, char **argv) {
    const program_option options[] = {
        {"k", "bases in a k-mer", &k, 1, 31, NULL, NULL},
        {"genome", "bases in the genome", &genome_length, READ_LENGTH, 1L << 40, NULL, NULL},
        {"reads", "reads of 100 bases", &reads, 1, 1L << 40, NULL, NULL},
        {0},
    };
    program_start(argc, argv, SHMEM_THREAD_SINGLE, options);
    slots = (uint64_t)(2 * genome_length / pes + 1000);
    table = private_zeros(slots, sizeof *table);
    int count_id = shmemx_am_register(count_kmer, NULL);

    double start = seconds_now();
    for (long read = me; read < reads; read += pes) send_kmers(read, count_id);
    shmemx_am_barrier();
    print_spectrum(seconds_now() - start);

    shmem_finalize();
    free(table);
    return 0;
}
