/* Usage: models SEED TREES. Makes seeded trees of teams and runs seeded collectives on each, from
 * one element to a few MiB. The model of a team is the list of its members. */
#include "expect.h"
#include "seeded.h"

#include <shmem.h>
#include <stdbool.h>
#include <string.h>

enum { MAX_PES = 8, SIZE_BITS = 19, WORDS = (3 << SIZE_BITS) + 64, GUARD = 4 };

enum operation {
    BROADCAST,
    COLLECT,
    FCOLLECT,
    ALLTOALL,
    ALLTOALLS,
    SUM,
    MAX,
    INSCAN,
    EXSCAN,
    OPERATIONS
};

struct team {
    shmem_team_t handle;
    int size, members[MAX_PES];
};

struct collective {
    enum operation operation;
    size_t count, dest_stride, source_stride;
    int root;
    uint64_t salt;
};

static int me;
static uint64_t global_words[2][WORDS], *heap_words[2], expected[WORDS];

static int rank_in(const struct team *team, int pe) {
    for (int rank = 0; rank < team->size; rank++)
        if (team->members[rank] == pe) return rank;
    return -1;
}

static void check_team(const struct team *team, const struct team *parent) {
    EXPECT_EQ(team->handle == SHMEM_TEAM_INVALID, rank_in(team, me) < 0);
    if (team->handle == SHMEM_TEAM_INVALID) return;
    EXPECT_EQ(shmem_team_my_pe(team->handle), rank_in(team, me));
    EXPECT_EQ(shmem_team_n_pes(team->handle), team->size);
    for (int rank = 0; rank < team->size; rank++)
        EXPECT_EQ(shmem_team_translate_pe(team->handle, rank, SHMEM_TEAM_WORLD),
                  team->members[rank]);
    for (int rank = 0; rank < parent->size; rank++)
        EXPECT_EQ(shmem_team_translate_pe(parent->handle, rank, team->handle),
                  rank_in(team, parent->members[rank]));
}

static uint64_t word_of(const struct collective *c, int pe, size_t index) {
    return (c->salt + pe) * 0x9e3779b97f4a7c15u * (index + 1);
}

static size_t count_of(const struct collective *c, int pe) {
    return c->operation == COLLECT ? scramble(c->salt + pe) % (c->count + 1) : c->count;
}

static void predict(const struct collective *c, const struct team *team, int mine) {
    enum operation op = c->operation;
    if (op == BROADCAST) {
        for (size_t i = 0; i < c->count; i++) expected[i] = word_of(c, team->members[c->root], i);
    } else if (op < SUM) {
        size_t filled = 0, first = op >= ALLTOALL ? mine * c->count : 0;
        for (int rank = 0; rank < team->size; rank++)
            for (size_t i = first, end = first + count_of(c, team->members[rank]); i < end; i++)
                expected[filled++ * c->dest_stride] =
                    word_of(c, team->members[rank], i * c->source_stride);
    } else {
        int terms = op == INSCAN ? mine + 1 : op == EXSCAN ? mine : team->size;
        memset(expected, 0, c->count * sizeof *expected);
        for (int rank = 0; rank < terms; rank++) {
            for (size_t i = 0; i < c->count; i++) {
                uint64_t word = word_of(c, team->members[rank], i);
                expected[i] = op != MAX            ? expected[i] + word
                              : word > expected[i] ? word
                                                   : expected[i];
            }
        }
    }
}

static int perform(const struct collective *c, shmem_team_t team, uint64_t *dest,
                   uint64_t *source) {
    size_t count = count_of(c, me);
    switch (c->operation) {
    case BROADCAST: return shmem_broadcast(team, dest, source, count, c->root);
    case COLLECT: return shmem_collect(team, dest, source, count);
    case FCOLLECT: return shmem_fcollect(team, dest, source, count);
    case ALLTOALL: return shmem_alltoall(team, dest, source, count);
    case ALLTOALLS:
        return shmem_alltoalls(team, dest, source, c->dest_stride, c->source_stride, count);
    case SUM: return shmem_sum_reduce(team, dest, source, count);
    case MAX: return shmem_max_reduce(team, dest, source, count);
    case INSCAN: return shmem_sum_inscan(team, dest, source, count);
    default: return shmem_sum_exscan(team, dest, source, count);
    }
}

static uint64_t *draw_buffer(uint64_t *seed, int which) {
    uint64_t *words = draw_below(seed, 3) ? heap_words[which] : global_words[which];
    return words + draw_below(seed, 9);
}

static void check_collective(const struct team *team, enum operation op, size_t words,
                             uint64_t seed) {
    int parts = op > BROADCAST && op < SUM ? team->size : 1;
    struct collective c = {op, (words + parts - 1) / parts, 1, 1, 0, scramble(seed)};
    c.root = (int)draw_below(&seed, team->size);
    if (op == ALLTOALLS) {
        c.dest_stride += draw_below(&seed, 3);
        c.source_stride += draw_below(&seed, 3);
    }
    uint64_t *dest = draw_buffer(&seed, 0), *source = draw_buffer(&seed, 1);
    if (op >= SUM && draw_below(&seed, 2)) source = dest;
    size_t dest_words = c.count * parts * c.dest_stride + GUARD;
    size_t source_words = c.count * (op >= ALLTOALL ? parts : 1) * c.source_stride;
    memset(dest, 0xaa, dest_words * sizeof *dest);
    memset(expected, 0xaa, dest_words * sizeof *dest);
    predict(&c, team, rank_in(team, me));

    /* Every dest must be ready beforehand, but a source only once its PE enters. */
    for (size_t i = 0; source == dest && i < source_words; i++) source[i] = word_of(&c, me, i);
    shmem_team_sync(team->handle);
    for (size_t i = 0; source != dest && i < source_words; i++) source[i] = word_of(&c, me, i);
    EXPECT_EQ(perform(&c, team->handle, dest, source), 0);
    if (source != dest) memset(source, 0, source_words * sizeof *source);
    if (memcmp(dest, expected, dest_words * sizeof *dest) == 0) return;
    fprintf(stderr, "operation %d of %zu words on %d PEs\n", op, c.count, team->size);
    for (size_t i = 0; i < dest_words; i++) EXPECT_EQ(dest[i], expected[i]);
}

static struct team split_strided(const struct team *parent, uint64_t *seed) {
    struct team child = {0};
    int stride = 1 + (int)(draw_below(seed, 4) / 3),
        skipped = (int)draw_below(seed, parent->size) / 3;
    int start = skipped;
    if (draw_below(seed, 2)) start = parent->size - 1 - skipped, stride = -stride;
    for (int rank = start; rank >= 0 && rank < parent->size; rank += stride)
        child.members[child.size++] = parent->members[rank];
    child.size -= (int)draw_below(seed, child.size) / 4;
    EXPECT_EQ(
        shmem_team_split_strided(parent->handle, start, stride, child.size, NULL, 0, &child.handle),
        0);
    return child;
}

static void split_2d(const struct team *parent, uint64_t *seed, struct team *row,
                     struct team *column) {
    int xrange = 1 + (int)draw_below(seed, parent->size + 1), mine = rank_in(parent, me);
    for (int rank = 0; rank < parent->size; rank++) {
        if (rank / xrange == mine / xrange) row->members[row->size++] = parent->members[rank];
        if (rank % xrange == mine % xrange) column->members[column->size++] = parent->members[rank];
    }
    EXPECT_EQ(shmem_team_split_2d(parent->handle, xrange, NULL, 0, &row->handle, NULL, 0,
                                  &column->handle),
              0);
}

/* The seed goes by value, so PEs that sit out a team stay in step with those in it. */
static void explore(const struct team *team, uint64_t seed, int depth) {
    for (int i = 0; i < 3; i++) {
        enum operation op = draw_below(&seed, OPERATIONS);
        size_t words = draw_size(&seed, SIZE_BITS - 3);
        check_collective(team, op, words, seed);
    }
    if (depth == 0) return;
    struct team children[2] = {{0}};
    int count = 1 + (int)draw_below(&seed, 2);
    if (count == 1)
        children[0] = split_strided(team, &seed);
    else
        split_2d(team, &seed, &children[0], &children[1]);
    for (int i = 0; i < count; i++) {
        check_team(&children[i], team);
        if (children[i].handle != SHMEM_TEAM_INVALID)
            explore(&children[i], seed + i + 1, depth - 1);
        shmem_team_destroy(children[i].handle);
    }
}

static struct team predefined(shmem_team_t handle) {
    struct team team = {.handle = handle};
    for (int pe = 0; pe < shmem_n_pes(); pe++)
        if (shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, handle) >= 0)
            team.members[team.size++] = pe;
    return team;
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    shmem_init();
    me = shmem_my_pe();
    EXPECT(shmem_n_pes() <= MAX_PES);
    for (int i = 0; i < 2; i++) heap_words[i] = shmem_malloc(sizeof expected);
    struct team world = predefined(SHMEM_TEAM_WORLD), shared = predefined(SHMEM_TEAM_SHARED);
    check_team(&shared, &world);

    for (enum operation op = BROADCAST; op < OPERATIONS; op++) {
        for (size_t words = 1; words < 1 << SIZE_BITS; words *= 8) {
            size_t uneven = words + draw_below(&seed, words);
            check_collective(&world, op, uneven, seed);
        }
    }
    for (int tree = 0; tree < atoi(argv[2]); tree++)
        explore(tree % 4 == 3 ? &shared : &world, scramble(seed + tree), 2);

    for (int i = 0; i < 2; i++) shmem_free(heap_words[i]);
    shmem_finalize();
    return 0;
}
