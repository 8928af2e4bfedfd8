/* Checks the results of all-to-all and of sums, and counts their messages through MPI's profiling
 * interface. PE 0 prints a row of counts for each call on the world team. Arguments:
 *   "alltoall" or "sum", and counts of longs;
 *   "mismatch", one of those two words, a count, another count, and a bit for each PE that gives
 * it; "exit", and a PE that leaves before an all-to-all. */
#include "expect.h"
#include "mpi-backend/messages.h"
#include "seeded.h"

#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>
#include <string.h>

enum { WORDS = 1 << 17, DEST_STRIDE = 2, SOURCE_STRIDE = 3, UNTOUCHED = -7 };
enum { TO_MATES, TO_OTHERS, BYTES, LONGEST, COUNTERS };

static _Thread_local long counters[COUNTERS];
static long source[WORDS], *dest, p_sync[SHMEM_SYNC_SIZE];
static unsigned mates; /* a bit for each PE */

int MPI_Isend(const void *data, int bytes, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (tag >= ORIEL_FIRST_TEAM_TAG) {
        counters[mates >> to & 1 ? TO_MATES : TO_OTHERS]++;
        counters[BYTES] += bytes;
        if (bytes > counters[LONGEST]) counters[LONGEST] = bytes;
    }
    return PMPI_Isend(data, bytes, type, to, tag, comm, request);
}

static void report(const char *name, size_t count) {
    static long own[COUNTERS], sum[COUNTERS], most[COUNTERS];
    memcpy(own, counters, sizeof own);
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, sum, own, COUNTERS);
    shmem_long_max_reduce(SHMEM_TEAM_WORLD, most, own, COUNTERS);
    if (shmem_my_pe() == 0)
        printf("%s %zu: to_mates=%ld to_others=%ld most_messages=%ld most_bytes=%ld longest=%ld\n",
               name, count, sum[TO_MATES], sum[TO_OTHERS], most[TO_OTHERS], most[BYTES],
               most[LONGEST]);
}

static uint64_t calls; /* makes each call's data differ from the last one's */

static long value(int rank, size_t i) {
    return (long)(scramble((calls * 64 + (uint64_t)rank) * WORDS + i) >> 24);
}

/* With `as_set`, the team must be the even PEs. */
static void alltoall(shmem_team_t team, size_t count, bool strided, bool as_set) {
    calls++;
    if (team == SHMEM_TEAM_INVALID) return;
    int me = shmem_team_my_pe(team), size = shmem_team_n_pes(team);
    size_t to = strided ? DEST_STRIDE : 1, from = strided ? SOURCE_STRIDE : 1;
    size_t total = count * (size_t)size;
    for (size_t i = 0; i < total * from; i++) source[i] = value(me, i);
    for (size_t i = 0; i <= total * to; i++) dest[i] = UNTOUCHED;
    memset(counters, 0, sizeof counters);
    if (as_set)
        shmem_alltoalls64(dest, source, (ptrdiff_t)to, (ptrdiff_t)from, count, 0, 1, size, p_sync);
    else if (strided)
        shmem_long_alltoalls(team, dest, source, DEST_STRIDE, SOURCE_STRIDE, count);
    else
        shmem_long_alltoall(team, dest, source, count);
    memset(source, 0, total * from * sizeof *source); /* no host-mate may still need it */
    for (size_t i = 0; i <= total * to; i++) {
        size_t element = i / to, origin = ((size_t)me * count + element % count) * from;
        bool written = i % to == 0 && element < total;
        EXPECT_EQ(dest[i], written ? value((int)(element / count), origin) : UNTOUCHED);
    }
}

static void sum(shmem_team_t team, size_t count, bool in_place) {
    calls++;
    if (team == SHMEM_TEAM_INVALID) return;
    long *from = in_place ? dest : source;
    for (size_t i = 0; i < count; i++) from[i] = value(shmem_team_my_pe(team), i);
    dest[count] = UNTOUCHED;
    memset(counters, 0, sizeof counters);
    shmem_long_sum_reduce(team, dest, from, count);
    for (size_t i = 0; i < count; i++) {
        long expected = 0;
        for (int rank = 0; rank < shmem_team_n_pes(team); rank++) expected += value(rank, i);
        EXPECT_EQ(dest[i], expected);
    }
    EXPECT_EQ(dest[count], UNTOUCHED);
}

static shmem_team_t split(int start, int stride, int size) {
    shmem_team_t team;
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, start, stride, size, NULL, 0, &team), 0);
    return team;
}

static void exercise(bool sums, char **counts) {
    int npes = shmem_n_pes();
    shmem_team_t evens = split(0, 2, (npes + 1) / 2), backwards = split(npes - 1, -1, npes - 1);
    for (; *counts; counts++) {
        size_t count = strtoul(*counts, NULL, 10);
        for (int variant = 0; sums && variant < 2; variant++) {
            sum(SHMEM_TEAM_WORLD, count, variant);
            report(variant ? "in_place" : "sum", count);
            sum(backwards, count, variant);
        }
        for (int variant = 0; !sums && variant < 2; variant++) {
            alltoall(SHMEM_TEAM_WORLD, count, variant, false);
            report(variant ? "alltoalls" : "alltoall", count);
            alltoall(backwards, count, variant, false);
            alltoall(evens, count, variant, false);
            alltoall(evens, count, variant, true);
        }
    }
}

int main(int argc, char **argv) {
    shmem_init();
    EXPECT(argc > 2);
    int me = shmem_my_pe();
    dest = shmem_malloc(WORDS * sizeof *dest);
    for (int pe = 0; pe < shmem_n_pes(); pe++) mates |= shmem_ptr(dest, pe) ? 1u << pe : 0;
    if (strcmp(argv[1], "exit") == 0) {
        if (me != strtol(argv[2], NULL, 10)) shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, source, 1);
        return 0;
    }
    if (strcmp(argv[1], "mismatch") == 0) {
        size_t count = strtoul(argv[strtol(argv[5], NULL, 10) >> me & 1 ? 4 : 3], NULL, 10);
        if (strcmp(argv[2], "sum") == 0)
            shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source, count);
        else
            shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, source, count);
    } else {
        exercise(strcmp(argv[1], "sum") == 0, argv + 2);
    }
    shmem_finalize();
}
