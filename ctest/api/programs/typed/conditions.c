/* Waits and tests: first on words that stand still, for every comparison and mask, and then on a
 * word that the PE on the left changes. */
#include "typed.h"

#include <string.h>

enum { WORDS = 4, CHANGING = WORDS + 1 };

static bool holds(int cmp, int order) {
    switch (cmp) {
    case SHMEM_CMP_EQ: return order == 0;
    case SHMEM_CMP_NE: return order != 0;
    case SHMEM_CMP_GT: return order > 0;
    case SHMEM_CMP_GE: return order >= 0;
    case SHMEM_CMP_LT: return order < 0;
    default: return order <= 0;
    }
}

static bool is_old_wait(const struct trial *trial) {
    return strcmp(trial->routine->operation, "wait") == 0;
}

/* The sets are bit masks of the words. */
static void check_result(const struct trial *trial, unsigned included, unsigned satisfied) {
    const struct call *call = &trial->call;
    if (does(trial, "some")) {
        unsigned reported = 0;
        expect_that(trial, call->returned == (size_t)__builtin_popcount(satisfied), "the count");
        for (size_t i = 0; i < call->returned; i++) reported |= 1u << call->indices[i];
        expect_that(trial, reported == satisfied, "the indices of all satisfied words");
    } else if (does(trial, "any")) {
        bool found = call->returned < WORDS && satisfied >> call->returned & 1;
        expect_that(trial, satisfied ? found : call->returned == SIZE_MAX, "a satisfied index");
    } else if (does(trial, "test")) {
        expect_that(trial, call->returned == (satisfied == included), "the model's verdict");
    }
}

static void try_still_words(struct trial *trial, int cmp, unsigned included, element value) {
    struct call *call = &trial->call;
    int status[WORDS];
    size_t indices[WORDS];
    element values[WORDS];
    unsigned satisfied = 0;
    for (int i = 0; i < WORDS; i++) {
        element wanted = does(trial, "vector") && i % 2 ? sample(trial, me, DEST, 1) : value;
        store(trial->type, at(trial, values, i), wanted);
        status[i] = included >> i & 1 ? 0 : i - WORDS;
        if (!status[i] && holds(cmp, compare(trial->type, sample(trial, me, DEST, i), wanted)))
            satisfied |= 1u << i;
    }
    bool needs_all = !does(trial, "any") && !does(trial, "some");
    if (does(trial, "wait") && satisfied != included && (needs_all || !satisfied)) return;
    *call = (struct call){.to = trial->dest,
                          .from = values,
                          .value = &value,
                          .cmp = cmp,
                          .count = WORDS,
                          .indices = indices,
                          .status = included == (1u << WORDS) - 1 ? NULL : status};
    trial->routine->invoke(call);
    check_result(trial, included, satisfied);
}

static void set_word(struct type type, void *word, uint64_t value, int pe) {
    if (type.size == 2 && type.kind == SIGNED) shmem_short_p(word, (short)value, pe);
    if (type.size == 2 && type.kind == UNSIGNED) shmem_ushort_p(word, value, pe);
    if (type.size == 4 && type.kind == SIGNED) shmem_int32_atomic_set(word, (int32_t)value, pe);
    if (type.size == 4 && type.kind == UNSIGNED) shmem_uint32_atomic_set(word, value, pe);
    if (type.size == 8 && type.kind == SIGNED) shmem_int64_atomic_set(word, (int64_t)value, pe);
    if (type.size == 8 && type.kind == UNSIGNED) shmem_uint64_atomic_set(word, value, pe);
}

static element changed(const struct trial *trial, int pe) {
    return of_integer(trial->type, to_integer(trial->type, sample(trial, pe, DEST, CHANGING)) ^ 1);
}

static void await_change(struct trial *trial) {
    void *word = at(trial, trial->dest, CHANGING);
    element old = sample(trial, me, DEST, CHANGING);
    size_t index;
    trial->call = (struct call){.to = word,
                                .from = &old,
                                .value = &old,
                                .cmp = SHMEM_CMP_NE,
                                .count = 1,
                                .indices = &index};
    set_word(trial->type, word, to_integer(trial->type, changed(trial, right)), right);
    size_t not_yet = does(trial, "any") ? SIZE_MAX : 0;
    do trial->routine->invoke(&trial->call);
    while (does(trial, "test") && trial->call.returned == not_yet);
    check_result(trial, 1, 1);
    expect_element(trial, "ivar", trial->dest, CHANGING, changed(trial, me));
}

static void act(struct trial *trial) {
    static const int comparisons[] = {SHMEM_CMP_NE, SHMEM_CMP_EQ, SHMEM_CMP_GT,
                                      SHMEM_CMP_GE, SHMEM_CMP_LT, SHMEM_CMP_LE};
    static const unsigned masks[] = {0x1, 0xf, 0x6, 0x0};
    bool many = does(trial, "all") || does(trial, "any") || does(trial, "some");
    uint64_t first = to_integer(trial->type, sample(trial, me, DEST, 0));
    uint64_t top = (uint64_t)1 << (8 * trial->type.size - 1);
    const uint64_t values[] = {first, first ^ 1, first ^ top};
    for (int c = 0; c < (is_old_wait(trial) ? 1 : 6); c++)
        for (int m = 0; m < (many ? 4 : 1); m++)
            for (int v = 0; v < 3; v++)
                try_still_words(trial, comparisons[c], masks[m],
                                of_integer(trial->type, values[v]));
    await_change(trial);
}

static void verify(struct trial *trial) {
    for (size_t i = 0; i < CHANGING; i++)
        expect_element(trial, "ivars", trial->dest, i, sample(trial, me, DEST, i));
}

const struct model condition_model = {act, verify};
