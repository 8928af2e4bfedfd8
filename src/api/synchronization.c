#include "api/synchronization.h"

#include "api/arguments.h"
#include "base/hooks.h"
#include "base/progress.h"
#include "base/wait.h"
#include "contexts/route.h"
#include "core/conditions.h"
#include "core/lock.h"

void oriel_order_general(struct oriel_site site, shmem_ctx_t ctx, bool fence) {
    struct oriel_order order = {
        .call = {ORIEL_CALL_ORDER, .site = site, .perform = oriel_route_order},
        .op = fence ? ORIEL_FENCE : ORIEL_QUIET,
        .context = oriel_optional_context(site, ctx),
    };
    if (order.context) oriel_submit(&order.call);
}

void oriel_pe_quiet(struct oriel_site site, shmem_ctx_t ctx, const int *pes, size_t count) {
    struct oriel_order order = {
        .call = {ORIEL_CALL_ORDER, .site = site, .perform = oriel_route_order},
        .op = ORIEL_PE_QUIET,
        .context = oriel_optional_context(site, ctx),
        .pes = pes,
        .pe_count = count,
    };
    if (!order.context || count == 0) return;
    oriel_require_pointer(site, "target_pes", pes);
    for (size_t i = 0; i < count; i++)
        oriel_require_member(site, "a PE in target_pes", &order.context->members, pes[i]);
    oriel_submit(&order.call);
}

static void submit_condition(struct oriel_site site, const char *argument,
                             struct oriel_condition *c) {
    oriel_require_running(site);
    c->place = oriel_require_words(site, argument, c->words, c->count, oriel_type_size(c->type),
                                   ORIEL_READ);
    if (c->cmp < SHMEM_CMP_EQ || c->cmp > SHMEM_CMP_LE)
        oriel_fail(site, "cmp is %d, which is none of the SHMEM_CMP_* comparisons", c->cmp);
    c->call =
        (struct oriel_call){ORIEL_CALL_CONDITION, .site = site, .perform = oriel_condition_perform};
    oriel_submit(&c->call);
}

static struct oriel_condition on_one(enum oriel_mode mode, oriel_type type, const void *word,
                                     int cmp, uint64_t value) {
    return (struct oriel_condition){
        .mode = mode, .type = type, .words = word, .count = 1, .cmp = cmp, .value = value};
}

struct comparison {
    oriel_type type;
    const void *word;
    int cmp;
    uint64_t value, seen;
};

static inline bool holds(void *state) {
    struct comparison *c = state;
    c->seen = oriel_read_word(c->word, c->type);
    return oriel_compare(c->seen, c->cmp, c->value, c->type);
}

/* Whether the wait may poll its word directly: the arguments are valid, no hook needs the call, and
 * MPI cannot be writing the word. Most such waits end in less time than it takes to fill in an
 * oriel_condition. */
ORIEL_INLINE bool may_skip_route(const struct comparison *c) {
    char *own;
    size_t size = oriel_type_size(c->type);
    return !oriel_hooked && !oriel_job.mpi_writes_words && c->cmp >= SHMEM_CMP_EQ &&
           c->cmp <= SHMEM_CMP_LE && ((uintptr_t)c->word & (size - 1)) == 0 &&
           oriel_fast_address(&oriel_fast_pes.transfers, SHMEM_CTX_DEFAULT, c->word, size,
                              oriel_job.pe, &own);
}

void oriel_wait_one(struct oriel_site site, oriel_type type, const void *word, int cmp,
                    uint64_t value) {
    struct comparison quick = {type, word, cmp, value, 0};
    if (may_skip_route(&quick) && oriel_wait_briefly(holds, &quick)) return;
    struct oriel_condition c = on_one(ORIEL_BLOCKING, type, word, cmp, value);
    submit_condition(site, "ivar", &c);
}

int oriel_test_one(struct oriel_site site, oriel_type type, const void *word, int cmp,
                   uint64_t value) {
    struct comparison quick = {type, word, cmp, value, 0};
    if (may_skip_route(&quick) && holds(&quick)) return 1;
    struct oriel_condition c = on_one(ORIEL_NONBLOCKING, type, word, cmp, value);
    submit_condition(site, "ivar", &c);
    return (int)c.result;
}

uint64_t oriel_signal_wait_until(struct oriel_site site, const uint64_t *word, int cmp,
                                 uint64_t value) {
    struct comparison quick = {ORIEL_SIGNAL_TYPE, word, cmp, value, 0};
    if (may_skip_route(&quick) && oriel_wait_briefly(holds, &quick)) return quick.seen;
    struct oriel_condition c = on_one(ORIEL_BLOCKING, ORIEL_SIGNAL_TYPE, word, cmp, value);
    submit_condition(site, "sig_addr", &c);
    return c.seen;
}

static void perform_signal_fetch(struct oriel_call *call) {
    oriel_wait_polled(call); /* the caller may be spinning on the signal */
    oriel_condition_perform(call);
}

uint64_t oriel_signal_fetch(struct oriel_site site, const uint64_t *word) {
    oriel_require_running(site);
    struct oriel_condition c = on_one(ORIEL_NONBLOCKING, ORIEL_SIGNAL_TYPE, word, SHMEM_CMP_GE, 0);
    c.place = oriel_require_words(site, "sig_addr", word, 1, sizeof *word, ORIEL_READ);
    c.call =
        (struct oriel_call){ORIEL_CALL_CONDITION, .site = site, .perform = perform_signal_fetch};
    oriel_submit(&c.call);
    return c.seen;
}

size_t oriel_wait_many(struct oriel_site site, enum oriel_mode mode,
                       enum oriel_quantifier quantifier, oriel_type type, const void *words,
                       size_t count, size_t *indices, const int *status, int cmp, uint64_t value,
                       const void *values, bool has_values) {
    if (count > 0 && quantifier == ORIEL_SOME) oriel_require_pointer(site, "indices", indices);
    if (count > 0 && has_values) oriel_require_pointer(site, "cmp_values", values);
    struct oriel_condition c = {
        .mode = mode,
        .quantifier = quantifier,
        .type = type,
        .words = words,
        .count = count,
        .status = status,
        .cmp = cmp,
        .value = value,
        .values = values,
        .indices = indices,
    };
    submit_condition(site, "ivars", &c);
    return c.result;
}

int oriel_lock(struct oriel_site site, enum oriel_lock_op op, long *lock) {
    return oriel_lock_of_size(site, op, lock, sizeof *lock);
}

int oriel_lock_of_size(struct oriel_site site, enum oriel_lock_op op, void *lock, size_t bytes) {
    oriel_require_running(site);
    struct oriel_lock_call c = {
        .call = {ORIEL_CALL_LOCK, .site = site, .perform = oriel_lock_perform},
        .op = op,
        .lock = lock,
        .bytes = bytes,
        .place = oriel_require_words(site, "lock", lock, 1, bytes, ORIEL_WRITE),
        .context = &oriel_default_context,
    };
    oriel_submit(&c.call);
    return !c.acquired;
}
