/* PE 0 prints how many packets its adapter sends for a stream of puts. */
#include "expect.h"

#include <shmem.h>
#include <string.h>

enum { PUTS = 100000, WORDS = 4096 };

static long sent_packets(void) {
    char word[64];
    long packets = -1;
    FILE *counters = popen("rdma statistic show", "r"); // NOLINT(cert-env33-c)
    while (fscanf(counters, "%63s", word) == 1)
        if (strcmp(word, "sent_pkts") == 0 && fscanf(counters, "%63s", word) == 1)
            packets = strtol(word, NULL, 10);
    EXPECT(pclose(counters) == 0 && packets >= 0);
    return packets;
}

int main(void) {
    shmem_init();
    long *words = shmem_calloc(WORDS, sizeof *words);
    if (shmem_my_pe() == 0) {
        long before = sent_packets();
        for (long i = 0; i < PUTS; i++) shmem_long_p(&words[i % WORDS], i % WORDS, 1);
        shmem_quiet();
        printf("%d puts in %ld packets\n", PUTS, sent_packets() - before);
    }
    shmem_barrier_all();
    for (long i = 0; i < WORDS && shmem_my_pe() == 1; i++) EXPECT_EQ(words[i], i);
    shmem_finalize();
    return 0;
}
