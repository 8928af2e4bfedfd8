/* The arithmetic of teams against plain lists of members. */
#include "base/pe_set.h"
#include "expect.h"
#include "seeded.h"

#include <limits.h>

enum { MAX_MEMBERS = 14, MAX_PE = 4 * MAX_MEMBERS };

struct list {
    int size, members[MAX_MEMBERS];
};

static void compare(const struct oriel_pe_set *set, const struct list *list) {
    EXPECT_EQ(set->size, list->size);
    for (int pe = -2; pe <= MAX_PE; pe++) {
        int rank = list->size - 1;
        while (rank >= 0 && list->members[rank] != pe) rank--;
        EXPECT_EQ(oriel_pe_set_rank(set, pe), rank);
        if (rank >= 0) EXPECT_EQ(oriel_pe_set_member(set, rank), pe);
    }
}

/* Leaves the set and the list as they are if the triplet is bad. */
static void split(struct oriel_pe_set *set, struct list *list, int start, int stride, int size) {
    struct list expected = {0};
    for (long long rank = start; expected.size < size && rank >= 0 && rank < list->size;
         rank += stride) {
        expected.members[expected.size++] = list->members[rank];
        if (stride == 0) break;
    }
    bool valid = size > 0 && expected.size == size;
    struct oriel_pe_set child;
    EXPECT_EQ(oriel_pe_set_split(set, start, stride, size, &child), valid);
    if (!valid) return;
    compare(&child, &expected);
    *set = child;
    *list = expected;
}

static void split_2d(struct oriel_pe_set *set, struct list *list, int xrange, int mine, int axis) {
    struct list expected[2] = {{0}};
    struct oriel_pe_set actual[2];
    for (int rank = 0; rank < list->size; rank++) {
        if (rank / xrange == mine / xrange)
            expected[0].members[expected[0].size++] = list->members[rank];
        if (rank % xrange == mine % xrange)
            expected[1].members[expected[1].size++] = list->members[rank];
    }
    oriel_pe_set_split_2d(set, xrange, mine, &actual[0], &actual[1]);
    for (int i = 0; i < 2; i++) compare(&actual[i], &expected[i]);
    *set = actual[axis];
    *list = expected[axis];
}

/* Mostly from `low` to `high`, and now and then large enough to overflow. */
static int draw_argument(uint64_t *seed, int low, int high) {
    static const int extremes[] = {INT_MIN, INT_MAX, 1 << 30, 1 << 16, (1 << 16) + 1};
    if (draw_below(seed, 10) == 0) return extremes[draw_below(seed, 5)];
    return low + (int)draw_below(seed, high - low + 1);
}

static void seeded_descent(uint64_t seed) {
    struct list root = {.size = 1 + (int)draw_below(&seed, MAX_MEMBERS)};
    bool with_table = draw_below(&seed, 2);
    for (int i = 0; i < root.size; i++)
        root.members[i] = with_table ? 4 * i + (int)draw_below(&seed, 4) : i;
    struct oriel_pe_set set = {.start = 0, .stride = 1, .size = root.size};
    if (with_table) set.table = root.members, set.table_size = root.size;
    struct list list = root;
    compare(&set, &list);
    for (int step = 0; step < 8; step++) {
        int start = draw_argument(&seed, -1, list.size), stride = draw_argument(&seed, -3, 3);
        int size = draw_argument(&seed, 0, list.size + 1);
        if (draw_below(&seed, 5) || size <= 0)
            split(&set, &list, start, stride, size);
        else
            split_2d(&set, &list, size, (int)draw_below(&seed, list.size), step % 2);
    }
}

int main(void) {
    for (uint64_t seed = 0; seed < 30000; seed++) seeded_descent(seed);
    return 0;
}
