#include "contexts/route.h"

#include "base/segments.h"
#include "contexts/remote.h"
#include "direct/access.h"

static void direct_transfer(const struct oriel_transfer *t, char *remote) {
    if (t->direction == ORIEL_PUT)
        oriel_direct_copy_strided(remote, t->remote_stride, t->local, t->local_stride,
                                  t->block_bytes, t->blocks);
    else
        oriel_direct_copy_strided(t->local, t->local_stride, remote, t->remote_stride,
                                  t->block_bytes, t->blocks);
    if (t->direction == ORIEL_GET && t->mode == ORIEL_BLOCKING) oriel_direct_acquire();
}

void oriel_route_transfer(struct oriel_call *call) {
    struct oriel_transfer *transfer = (struct oriel_transfer *)call;
    if (transfer->blocks > 0) {
        char *remote = oriel_mapped(transfer->target.place, transfer->target.pe);
        if (remote)
            direct_transfer(transfer, remote);
        else
            oriel_remote_transfer(transfer);
    }
    if (transfer->signal) {
        oriel_direct_fence();
        oriel_route_atomic(&transfer->signal->call);
    }
}

void oriel_route_atomic(struct oriel_call *call) {
    struct oriel_atomic *atomic = (struct oriel_atomic *)call;
    struct oriel_place place = atomic->target.place;
    /* CPU atomics and MPI's lose each other's updates, so a segment uses one kind throughout. */
    if (!oriel_segments[place.segment].cpu_atomics) {
        oriel_remote_atomic(atomic);
        return;
    }
    size_t size = oriel_type_size(atomic->type);
    uint64_t old = oriel_direct_atomic(oriel_mapped(place, atomic->target.pe), atomic->op, size,
                                       atomic->operand, atomic->compare);
    if (atomic->fetch) oriel_store_bits(atomic->fetch, old, size);
}

/* A put to a mapped PE is a store, so NOSTORE can skip the fence only where there are none. */
static void publish_stores(const struct oriel_context *context) {
    if (!(context->options & SHMEM_CTX_NOSTORE) || oriel_segments[ORIEL_HEAP].reach)
        oriel_direct_quiet();
}

void oriel_route_complete(const struct oriel_call *call, struct oriel_context *context) {
    if (!oriel_job.wholly_direct) oriel_remote_quiet(call, context, ORIEL_ANY_PE);
}

void oriel_route_quiet(const struct oriel_call *call, struct oriel_context *context) {
    oriel_route_complete(call, context);
    publish_stores(context);
}

void oriel_route_order(struct oriel_call *call) {
    struct oriel_order *order = (struct oriel_order *)call;
    /* MPI orders nothing but by completing it, so a fence is a quiet. */
    if (order->op != ORIEL_PE_QUIET) {
        oriel_route_quiet(call, order->context);
        return;
    }
    for (size_t i = 0; i < order->pe_count && !oriel_job.wholly_direct; i++)
        oriel_remote_quiet(call, order->context,
                           oriel_pe_set_member(&order->context->members, order->pes[i]));
    publish_stores(order->context);
}
