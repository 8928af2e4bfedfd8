#include "api/atomics.h"

#include "api/arguments.h"
#include "base/hooks.h"
#include "contexts/route.h"
#include "contexts/short_path.h"

uint64_t oriel_atomic_general(struct oriel_site site, shmem_ctx_t ctx, enum oriel_amo op,
                              oriel_type type, const void *word, uint64_t operand, uint64_t compare,
                              int pe, enum oriel_old_value old, void *fetch) {
    if (old == ORIEL_OLD_DROPPED &&
        oriel_short_post(ctx, op, word, oriel_type_size(type), operand, pe))
        return 0;
    if (op == ORIEL_AMO_ADD_REAL)
        oriel_not_portable(site, "OpenSHMEM 1.6 adds only integers atomically",
                           "repeat a compare-and-swap on the bits");
    struct oriel_context *context = oriel_require_context(site, ctx);
    int world_pe = oriel_require_member(site, "pe", &context->members, pe);
    bool reads = op == ORIEL_AMO_FETCH;
    struct oriel_place place =
        oriel_require_words(site, reads ? "source" : "dest", word, 1, oriel_type_size(type),
                            reads ? ORIEL_READ : ORIEL_WRITE);
    if (oriel_executables_differ())
        oriel_require_on_pe(site, reads ? "source" : "dest", place, world_pe);
    if (old == ORIEL_OLD_STORED) oriel_require_pointer(site, "fetch", fetch);
    uint64_t returned = 0;
    struct oriel_atomic atomic = {
        .call = {ORIEL_CALL_ATOMIC, .site = site, .perform = oriel_route_atomic},
        .target = {context, world_pe, word, place},
        .op = op,
        .type = type,
        .operand = operand,
        .compare = compare,
        .fetch = old == ORIEL_OLD_RETURNED ? &returned : fetch,
        .mode = old == ORIEL_OLD_RETURNED ? ORIEL_BLOCKING : ORIEL_NONBLOCKING,
    };
    oriel_submit(&atomic.call);
    return oriel_load_bits(&returned, oriel_type_size(type));
}
