/* Each atomic works on two words of the PE on the right, which lie between guards and differ in
 * alignment. A compare-and-swap matches on the first and misses on the second. */
#include "typed.h"

enum { FIRST = 1, LAST = 2 };

static element operand(const struct trial *trial, int pe, size_t word) {
    element value = sample(trial, pe, OPERAND, word);
    if (!does(trial, "add") || trial->type.kind != SIGNED) return value;
    /* The sign opposite to the word's, since a signed sum may not overflow. */
    element old = sample(trial, (pe + 1) % npes, DEST, word);
    uint64_t bits = to_integer(trial->type, value);
    return (int64_t)(bits ^ to_integer(trial->type, old)) < 0 ? value
                                                              : of_integer(trial->type, ~bits);
}

static element updated(const struct trial *trial, size_t word) {
    element old = sample(trial, me, DEST, word), value = operand(trial, left, word);
    if (word < FIRST || word > LAST) return old;
    if (does(trial, "compare")) return word == FIRST ? value : old;
    if (does(trial, "swap") || does(trial, "set")) return value;
    if (does(trial, "inc")) return combine(trial, old, of_integer(trial->type, 1));
    bool combines = does(trial, "add") || does(trial, "and") || does(trial, "or");
    return combines ? combine(trial, old, value) : old;
}

static void act(struct trial *trial) {
    struct call *call = &trial->call;
    for (size_t word = FIRST; word <= LAST; word++) {
        element value = operand(trial, me, word), cond = sample(trial, right, DEST, word);
        if (does(trial, "compare") && word == LAST) { /* only the top bit differs */
            uint64_t top = (uint64_t)1 << (8 * trial->type.size - 1);
            cond = of_integer(trial->type, to_integer(trial->type, cond) ^ top);
        }
        call->to = call->from = at(trial, trial->dest, word);
        call->fetched = at(trial, trial->source, word);
        call->value = &value;
        call->cond = &cond;
        trial->routine->invoke(call);
    }
}

static void verify(struct trial *trial) {
    bool fetches = does(trial, "fetch") || does(trial, "swap");
    for (size_t word = FIRST - 1; word <= LAST + 1; word++) {
        expect_element(trial, "dest", trial->dest, word, updated(trial, word));
        bool fetched = fetches && word >= FIRST && word <= LAST;
        expect_element(trial, "fetch", trial->source, word,
                       fetched ? sample(trial, right, DEST, word)
                               : sample(trial, me, SOURCE, word));
    }
}

const struct model atomic_model = {act, verify};
