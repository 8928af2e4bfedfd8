#include "tools/check/suspicious/first_calls.h"

#include "base/hash.h"
#include "tools/common/symbols/call_stack.h"

#include <stdatomic.h>

/* Recursion gives one line many stacks, so the line has a limit too. */
enum { LOOKS_FOR_A_STACK = 2, LOOKS_FOR_A_LINE = 32, SLOT_BITS = 13, MOST_PROBES = 8 };

/* Telling a line's stacks apart takes time, so a line that is called often is only sampled. */
enum { FEW_CALLS = 1024, SAMPLING_PERIOD = 61 };

struct counter {
    _Atomic uint64_t key;
    atomic_uint looks;
    atomic_uint calls; /* of a line; threads may lose counts */
};

static struct counter counters[1 << SLOT_BITS];

/* NULL if the table has no room near the key. */
static struct counter *counter_for(uint64_t key) {
    size_t first = oriel_hash_word(key, SLOT_BITS);
    for (size_t step = 0; step < MOST_PROBES; step++) {
        struct counter *counter = &counters[(first + step) % (1 << SLOT_BITS)];
        uint64_t known = counter->key;
        if (!known && atomic_compare_exchange_strong(&counter->key, &known, key)) return counter;
        if (known == key) return counter;
    }
    return NULL;
}

static bool is_sampled(struct counter *line) {
    unsigned calls = atomic_load_explicit(&line->calls, memory_order_relaxed) + 1;
    bool ends_period = calls >= FEW_CALLS + SAMPLING_PERIOD;
    atomic_store_explicit(&line->calls, ends_period ? FEW_CALLS : calls, memory_order_relaxed);
    return calls <= FEW_CALLS || ends_period;
}

bool oriel_is_among_first_calls(struct oriel_site site, unsigned variant) {
    struct counter *line = site.caller ? counter_for((uintptr_t)site.caller) : NULL;
    if (!line || !is_sampled(line) || line->looks >= LOOKS_FOR_A_LINE) return false;
    oriel_stack_id id = oriel_stack_capture(site.caller);
    struct counter *stack = id ? counter_for(id + variant) : NULL;
    if (!stack || stack->looks >= LOOKS_FOR_A_STACK) return false;
    stack->looks++;
    line->looks++;
    return true;
}
