#include "tools/check/suspicious/allocation_order.h"

#include "base/hash.h"
#include "tools/check/memory/objects.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/first_calls.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

enum { REMEMBERED_BLOCKS = 16 };

struct named_block {
    struct oriel_site site;
    size_t offset;
    uint64_t name;
    uint64_t other_name; /* on the other PE */
};

static struct named_block newest;
static bool awaits_name;
/* The blocks for which another PE had another name. */
static struct named_block disputed[REMEMBERED_BLOCKS];
static size_t disputed_count;

void oriel_allocation_order_note(const struct oriel_heap_call *call) {
    const char *heap = oriel_runtime.segments[ORIEL_HEAP].base;
    for (size_t i = 0; call->block && i < REMEMBERED_BLOCKS; i++)
        if (heap + disputed[i].offset == call->block) disputed[i] = (struct named_block){0};
    awaits_name = call->result && oriel_is_among_first_calls(call->call.site, 0);
    if (awaits_name)
        newest = (struct named_block){.site = call->call.site,
                                      .offset = (size_t)((const char *)call->result - heap)};
}

/* A block with no name goes by the call that allocated it. */
uint64_t oriel_new_block_name(void) {
    if (!awaits_name) return 0;
    awaits_name = false;
    struct oriel_typed_object object;
    return newest.name =
               oriel_objects_type_of((struct oriel_place){ORIEL_HEAP, newest.offset}, &object)
                   ? oriel_hash_bytes(0, object.name, strlen(object.name)) | 1
                   : oriel_inspect_code(newest.site.caller).offset;
}

/* The other PE's name for the first block is this PE's for the second. */
static void report(int pe, const struct named_block *first, const struct named_block *second) {
    char *theirs = oriel_argument_name((struct oriel_place){ORIEL_HEAP, second->offset});
    char *mine = oriel_argument_name((struct oriel_place){ORIEL_HEAP, first->offset});
    oriel_report_suspicious(
        newest.site,
        "Blocks are matched by the order of the calls, and not by their names. Allocate them in "
        "the same order on every PE.",
        "the PEs allocate their blocks in different orders: what this PE calls %s is, on PE %d, %s",
        mine, pe, theirs);
    free(theirs);
    free(mine);
}

void oriel_allocation_order_differs(int pe, uint64_t name) {
    newest.other_name = name;
    for (const struct named_block *old = disputed; old < disputed + REMEMBERED_BLOCKS; old++) {
        if (old->other_name == newest.name)
            report(pe, old, &newest);
        else if (old->name == name)
            report(pe, &newest, old);
    }
    disputed[disputed_count++ % REMEMBERED_BLOCKS] = newest;
}
