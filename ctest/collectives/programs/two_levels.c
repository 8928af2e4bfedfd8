/* Seeded collectives on every strided team and active set, checked against a model. MPI's profiling
 * interface shows who sends: in two levels, only a host's first member, and only to the like.
 * Arguments: "leaders" or "all", for who is expected to send; "mismatch" and two counts;
 * or "exit" and a PE that leaves before a barrier. */
#include "expect.h"
#include "mpi-backend/messages.h"
#include "seeded.h"

#include <mpi.h>
#include <shmem.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_PES = 8, MAX_COUNT = 20000, UNTOUCHED = -7 };
enum operation { SYNC, SUM, SUM_IN_PLACE, FLOAT_SUM, BROADCAST, FCOLLECT, COLLECT, SCAN, KINDS };

static _Thread_local unsigned sent_to; /* a bit for each PE */

int MPI_Isend(const void *data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request *request) {
    if (tag >= ORIEL_FIRST_TEAM_TAG) sent_to |= 1u << to; /* a wait also answers other PEs */
    return PMPI_Isend(data, count, type, to, tag, comm, request);
}

struct members {
    shmem_team_t team; /* SHMEM_TEAM_INVALID for an active set */
    int start, stride, size, rank;
};

static int host_of[MAX_PES];
static bool only_leaders_send;
static long source[MAX_COUNT], *dest;
static long p_sync[SHMEM_SYNC_SIZE], p_work[MAX_COUNT];

static int pe_of(const struct members *m, int rank) { return m->start + rank * m->stride; }

static unsigned leaders_of(const struct members *m) {
    unsigned hosts = 0, leaders = 0;
    for (int rank = 0; rank < m->size; rank++) {
        int pe = pe_of(m, rank);
        if (!(hosts >> host_of[pe] & 1)) leaders |= 1u << pe;
        hosts |= 1u << host_of[pe];
    }
    return leaders;
}

static long value(uint64_t seed, int rank, size_t i) {
    return (long)(scramble(seed + (uint64_t)rank * MAX_COUNT + i) >> 24);
}

/* In a collect, some members give nothing. */
static size_t count_of(enum operation op, uint64_t seed, int rank, size_t count) {
    return op == COLLECT ? count * (scramble(seed + (uint64_t)rank) % 3) / 2 : count;
}

static void sync_members(const struct members *m) {
    if (m->team != SHMEM_TEAM_INVALID)
        shmem_team_sync(m->team);
    else
        shmem_sync(m->start, m->stride / 2, m->size, p_sync);
}

static void call_on_team(shmem_team_t team, enum operation op, size_t count, int root) {
    switch (op) {
    case SUM: shmem_long_sum_reduce(team, dest, source, count); break;
    case SUM_IN_PLACE: shmem_long_sum_reduce(team, dest, dest, count); break;
    case FLOAT_SUM: shmem_double_sum_reduce(team, (double *)dest, (double *)dest, count); break;
    case BROADCAST: shmem_long_broadcast(team, dest, source, count, root); break;
    case FCOLLECT: shmem_long_fcollect(team, dest, source, count); break;
    case COLLECT: shmem_long_collect(team, dest, source, count); break;
    case SCAN: shmem_long_sum_inscan(team, dest, source, count); break;
    default: shmem_team_sync(team);
    }
}

static void call_on_set(const struct members *m, enum operation op, size_t count, int root) {
    int start = m->start, log = m->stride / 2, size = m->size;
    switch (op) {
    case SUM:
        shmem_long_sum_to_all(dest, source, (int)count, start, log, size, p_work, p_sync);
        break;
    case BROADCAST: shmem_broadcast64(dest, source, count, root, start, log, size, p_sync); break;
    case FCOLLECT: shmem_fcollect64(dest, source, count, start, log, size, p_sync); break;
    case COLLECT: shmem_collect64(dest, source, count, start, log, size, p_sync); break;
    default: shmem_barrier(start, log, size, p_sync);
    }
}

/* Returns the number of elements that the call should have written. */
static size_t check_result(const struct members *m, enum operation op, uint64_t seed, size_t count,
                           int root) {
    if (op == SYNC || (op == BROADCAST && m->team == SHMEM_TEAM_INVALID && m->rank == root))
        return 0;
    if (op == FCOLLECT || op == COLLECT) {
        size_t done = 0;
        for (int rank = 0; rank < m->size; rank++)
            for (size_t i = 0; i < count_of(op, seed, rank, count); i++)
                EXPECT(dest[done++] == value(seed, rank, i));
        return done;
    }
    for (size_t i = 0; i < count; i++) {
        long sum = 0;
        for (int rank = 0; rank < (op == SCAN ? m->rank + 1 : m->size); rank++)
            sum += value(seed, rank, i);
        double real;
        memcpy(&real, &dest[i], sizeof real);
        if (op == FLOAT_SUM)
            EXPECT(real * 7 > (double)sum - 0.1 && real * 7 < (double)sum + 0.1);
        else
            EXPECT(dest[i] == (op == BROADCAST ? value(seed, root, i) : sum));
    }
    return count;
}

static void check_senders(const struct members *m, enum operation op) {
    unsigned leaders = leaders_of(m), me = 1u << shmem_my_pe();
    bool all_send = op == SYNC || op == SUM || op == FCOLLECT;
    if (!only_leaders_send) {
        EXPECT(sent_to || !all_send || __builtin_popcount(leaders) == 1);
    } else if (op != SCAN) {
        EXPECT_EQ(sent_to & ~(leaders & me ? leaders : 0), 0);
        EXPECT(sent_to || !all_send || !(leaders & me) || leaders == me);
    }
}

static void check_same_bits(const struct members *m, size_t count) {
    static long first[MAX_COUNT];
    sync_members(m);
    shmem_long_get(first, dest, count, m->start);
    EXPECT(memcmp(first, dest, count * sizeof *dest) == 0);
    sync_members(m);
}

/* No member leaves a sync before a late one has come. */
static void check_sync_waits(const struct members *m, int late, long stamp) {
    static long arrived;
    for (double until = MPI_Wtime() + 0.002; m->rank == late && MPI_Wtime() < until;) continue;
    shmem_long_atomic_set(&arrived, stamp, shmem_my_pe());
    shmem_quiet();
    sync_members(m);
    EXPECT_EQ(shmem_long_atomic_fetch(&arrived, pe_of(m, late)), stamp);
    sync_members(m);
}

static void exercise(const struct members *m, uint64_t seed) {
    /* A contribution in shared memory holds 508 longs. */
    static const size_t counts[] = {1, 3, 200, 508, 509, MAX_COUNT};
    bool is_team = m->team != SHMEM_TEAM_INVALID;
    check_sync_waits(m, (int)draw_below(&seed, m->size), (long)(seed >> 1));
    for (int round = 0; round < 3 * KINDS; round++) {
        enum operation op = round < KINDS ? (enum operation)round : draw_below(&seed, KINDS);
        if (!is_team && (op == SUM_IN_PLACE || op == FLOAT_SUM || op == SCAN)) op = BROADCAST;
        size_t count = counts[draw_below(&seed, 6)], own = count_of(op, seed, m->rank, count);
        int root = (int)(scramble(seed) % (uint64_t)m->size);
        for (size_t i = 0; i <= count * (size_t)m->size; i++) dest[i] = UNTOUCHED;
        for (size_t i = 0; i < own; i++) {
            source[i] = value(seed, m->rank, i);
            double seventh = (double)source[i] / 7;
            if (op == SUM_IN_PLACE) dest[i] = source[i];
            if (op == FLOAT_SUM) memcpy(&dest[i], &seventh, sizeof seventh);
        }
        sent_to = 0;
        if (is_team)
            call_on_team(m->team, op, own, root);
        else
            call_on_set(m, op, own, root);
        check_senders(m, op);
        EXPECT_EQ(dest[check_result(m, op, seed, count, root)], UNTOUCHED);
        if (op == FLOAT_SUM) check_same_bits(m, count);
    }
}

static void exercise_team_and_set(int start, int stride, int size, uint64_t seed) {
    struct members m = {.start = start, .stride = stride, .size = size};
    EXPECT_EQ(shmem_team_split_strided(SHMEM_TEAM_WORLD, start, stride, size, NULL, 0, &m.team), 0);
    if (m.team == SHMEM_TEAM_INVALID) return;
    m.rank = shmem_team_my_pe(m.team);
    exercise(&m, seed);
    shmem_team_destroy(m.team);
    m.team = SHMEM_TEAM_INVALID;
    if (stride == 1 || stride == 2) exercise(&m, ~seed);
}

/* A host goes by the first PE that its members map. */
static void find_hosts(void) {
    static int own;
    while (!shmem_ptr(dest, own) && own < shmem_my_pe()) own++;
    shmem_int_fcollect(SHMEM_TEAM_WORLD, host_of, &own, 1);
}

int main(int argc, char **argv) {
    shmem_init();
    int npes = shmem_n_pes(), me = shmem_my_pe();
    dest = shmem_malloc((MAX_PES * MAX_COUNT + 1) * sizeof *dest);
    if (argc == 4) {
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest, source,
                              strtoul(argv[me == 1 ? 3 : 2], 0, 10));
        shmem_barrier_all();
        return 0;
    }
    if (argc == 3) {
        if (me != strtol(argv[2], NULL, 10)) shmem_barrier_all();
        return 0;
    }
    only_leaders_send = strcmp(argv[1], "leaders") == 0;
    find_hosts();
    struct members world = {SHMEM_TEAM_WORLD, 0, 1, npes, me};
    if (me == 0) printf("leaders: %d\n", __builtin_popcount(leaders_of(&world)));
    uint64_t seed = 1;
    exercise(&world, seed);
    for (int stride = -2; stride <= 2; stride++)
        for (int skipped = 0; stride != 0 && skipped < 2; skipped++) {
            int size = (npes - skipped - 1) / abs(stride) + 1;
            int start = stride > 0 ? skipped : npes - 1 - skipped;
            if (size > 1) exercise_team_and_set(start, stride, size, scramble(++seed));
        }
    shmem_finalize();
}
