#include "core/conditions.h"

#include "base/hash.h"
#include "base/wait.h"
#include "mpi-backend/rma.h"

#include <stdatomic.h>

static bool excluded(const struct oriel_condition *c, size_t i) {
    return c->status && c->status[i];
}

static bool holds(struct oriel_condition *c, size_t i) {
    size_t offset = i * oriel_type_size(c->type);
    uint64_t value =
        c->values ? oriel_read_word((const char *)c->values + offset, c->type) : c->value;
    c->seen = oriel_read_word((const char *)c->words + offset, c->type);
    return oriel_compare(c->seen, c->cmp, value, c->type);
}

static inline bool all_hold(void *state) {
    struct oriel_condition *c = state;
    while (c->cursor < c->count && (excluded(c, c->cursor) || holds(c, c->cursor))) c->cursor++;
    c->result = c->cursor == c->count;
    return c->result;
}

/* This and some_hold also return true when `status` excludes every word. */
static bool any_holds(void *state) {
    struct oriel_condition *c = state;
    bool empty = true;
    for (size_t step = 0, i = c->cursor; step < c->count;
         step++, i = i + 1 < c->count ? i + 1 : 0) {
        if (excluded(c, i)) continue;
        empty = false;
        if (!holds(c, i)) continue;
        c->result = i;
        return true;
    }
    c->result = SIZE_MAX;
    return empty;
}

static bool some_hold(void *state) {
    struct oriel_condition *c = state;
    bool empty = true;
    c->result = 0;
    for (size_t i = 0; i < c->count; i++) {
        if (excluded(c, i)) continue;
        empty = false;
        if (holds(c, i)) c->indices[c->result++] = i;
    }
    return empty || c->result > 0;
}

/* Remembers where the next search of an array starts: just past the last word that was found, so
 * that repeated calls report every word in turn. If another array has used the same entry in
 * between, the search starts at a random word. */
static struct turn {
    const void *_Atomic words;
    atomic_size_t next;
} turns[61];

static struct turn *turn_of(const struct oriel_condition *c) {
    return &turns[(uintptr_t)c->words / sizeof(int) % (sizeof turns / sizeof *turns)];
}

static size_t first_to_try(const struct oriel_condition *c) {
    struct turn *turn = turn_of(c);
    const void *last = atomic_exchange(&turn->words, c->words);
    size_t next = last == c->words || !last ? turn->next : oriel_hash_word(oriel_now_ns(), 32);
    return c->count ? next % c->count : 0;
}

void oriel_condition_perform(struct oriel_call *call) {
    struct oriel_condition *c = (struct oriel_condition *)call;
    static oriel_ready_fn *const tests[] = {
        [ORIEL_ALL] = all_hold, [ORIEL_ANY] = any_holds, [ORIEL_SOME] = some_hold};
    if (!c->cursor_given) c->cursor = c->quantifier == ORIEL_ANY ? first_to_try(c) : 0;
    if (c->mode == ORIEL_BLOCKING && c->quantifier == ORIEL_ALL) {
        oriel_wait_for(call, all_hold, c);
    } else if (c->mode == ORIEL_BLOCKING) {
        oriel_wait_for(call, tests[c->quantifier], c);
    } else if (!tests[c->quantifier](c)) {
        oriel_wait_polled(call);
        return;
    }
    /* The standard lets no wait or test succeed before the update is fully complete. */
    if (oriel_job.mpi_writes_words && c->count > 0)
        oriel_mpi_await_writers(c->place, oriel_type_size(c->type));
    if (c->quantifier == ORIEL_ANY && c->result != SIZE_MAX) turn_of(c)->next = c->result + 1;
}
