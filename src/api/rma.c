#include "api/rma.h"

#include "api/arguments.h"
#include "base/hooks.h"
#include "contexts/route.h"
#include "contexts/short_path.h"

/* Checks the arguments, and describes a contiguous transfer of `extent` bytes. */
static struct oriel_transfer describe(struct oriel_site site, enum oriel_direction direction,
                                      shmem_ctx_t ctx, void *dest, const void *source,
                                      size_t extent, size_t size, int pe, enum oriel_mode mode) {
    bool put = direction == ORIEL_PUT;
    struct oriel_context *context = oriel_require_context(site, ctx);
    struct oriel_transfer transfer = {
        .call = {ORIEL_CALL_TRANSFER, .site = site, .perform = oriel_route_transfer},
        .target = {.context = context,
                   .pe = oriel_require_member(site, "pe", &context->members, pe),
                   .address = put ? dest : source},
        .direction = direction,
        .mode = mode,
        .local = put ? (void *)source : dest,
        .block_bytes = extent,
        .blocks = extent > 0,
        .remote_stride = extent,
        .local_stride = extent,
        .element_bytes = size,
    };
    transfer.target.place =
        oriel_require_remote(site, put ? "dest" : "source", transfer.target.address, extent,
                             put ? ORIEL_WRITE : ORIEL_READ, transfer.local);
    if (oriel_executables_differ())
        oriel_require_on_pe(site, put ? "dest" : "source", transfer.target.place,
                            transfer.target.pe);
    if (extent > 0) oriel_require_pointer(site, put ? "source" : "dest", transfer.local);
    return transfer;
}

__attribute__((noinline)) static void
submit_transfer(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx, void *dest,
                const void *source, size_t count, size_t size, int pe, enum oriel_mode mode) {
    size_t bytes = oriel_require_bytes(site, "nelems", count, size);
    struct oriel_transfer transfer =
        describe(site, direction, ctx, dest, source, bytes, size, pe, mode);
    oriel_submit(&transfer.call);
}

void oriel_transfer_general(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx,
                            void *dest, const void *source, size_t count, size_t size, int pe,
                            enum oriel_mode mode) {
    size_t bytes;
    bool done = !__builtin_mul_overflow(count, size, &bytes) &&
                (direction == ORIEL_PUT
                     ? oriel_short_put(ctx, dest, source, bytes, pe)
                     : mode == ORIEL_NONBLOCKING && oriel_short_get(ctx, dest, source, bytes, pe));
    if (!done) submit_transfer(site, direction, ctx, dest, source, count, size, pe, mode);
}

void oriel_put_signal_general(struct oriel_site site, shmem_ctx_t ctx, void *dest,
                              const void *source, size_t count, size_t size, uint64_t *word,
                              uint64_t signal, int signal_op, int pe, enum oriel_mode mode) {
    size_t bytes = oriel_require_bytes(site, "nelems", count, size);
    struct oriel_transfer transfer =
        describe(site, ORIEL_PUT, ctx, dest, source, bytes, size, pe, mode);
    if (signal_op != SHMEM_SIGNAL_SET && signal_op != SHMEM_SIGNAL_ADD)
        oriel_fail(site, "sig_op is %d, but it takes SHMEM_SIGNAL_SET or SHMEM_SIGNAL_ADD",
                   signal_op);
    struct oriel_atomic update = {
        .call = {ORIEL_CALL_ATOMIC, .site = site, .perform = oriel_route_atomic},
        .target = {transfer.target.context, transfer.target.pe, word,
                   oriel_require_words(site, "sig_addr", word, 1, sizeof *word, ORIEL_WRITE)},
        .op = signal_op == SHMEM_SIGNAL_SET ? ORIEL_AMO_SWAP : ORIEL_AMO_ADD,
        .type = ORIEL_SIGNAL_TYPE,
        .operand = signal,
        .mode = ORIEL_NONBLOCKING,
    };
    if (oriel_executables_differ())
        oriel_require_on_pe(site, "sig_addr", update.target.place, update.target.pe);
    transfer.signal = &update;
    oriel_submit(&transfer.call);
}

static void require_backward_stride(struct oriel_site site, const char *argument, ptrdiff_t stride,
                                    size_t block, size_t blocks, size_t size) {
    oriel_require_bytes(site, "nelems", blocks, oriel_require_bytes(site, "bsize", block, size));
    if (stride < -PTRDIFF_MAX || (stride < 0 && (size_t)-stride < block))
        oriel_fail(site, "%s is %td, so blocks of %zu overlap", argument, stride, block);
    if (stride)
        oriel_require_extent(site, argument, stride < 0 ? -stride : stride, block, blocks, size);
}

/* For a stride that is negative or 0, which the layers below don't take. */
__attribute__((cold)) static void
transfer_block_by_block(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx,
                        char *dest, const char *source, ptrdiff_t dest_stride,
                        ptrdiff_t source_stride, size_t block, size_t blocks, size_t size, int pe) {
    require_backward_stride(site, "dst", dest_stride, block, blocks, size);
    require_backward_stride(site, "sst", source_stride, block, blocks, size);
    oriel_require_pointer(site, "dest", dest);
    oriel_require_pointer(site, "source", source);
    oriel_not_portable(site, "a stride is below 1", "the standard takes positive strides only");
    /* With a stride of 0 all blocks go to one place, so only the last one is sent. */
    for (size_t i = dest_stride ? 0 : blocks - 1; i < blocks; i++) {
        ptrdiff_t bytes = (ptrdiff_t)(i * size);
        oriel_transfer_general(site, direction, ctx, dest + bytes * dest_stride,
                               source + bytes * source_stride, block, size, pe, ORIEL_BLOCKING);
    }
}

void oriel_transfer_strided(struct oriel_site site, enum oriel_direction direction, shmem_ctx_t ctx,
                            void *dest, const void *source, ptrdiff_t dest_stride,
                            ptrdiff_t source_stride, size_t block, size_t blocks, size_t size,
                            int pe) {
    bool put = direction == ORIEL_PUT;
    if ((dest_stride < 1 || source_stride < 1) && block > 0 && blocks > 1) {
        transfer_block_by_block(site, direction, ctx, dest, source, dest_stride, source_stride,
                                block, blocks, size, pe);
        return;
    }
    size_t dest_extent = oriel_require_extent(site, "dst", dest_stride, block, blocks, size);
    size_t source_extent = oriel_require_extent(site, "sst", source_stride, block, blocks, size);
    size_t extent = put ? dest_extent : source_extent;
    bool has_gaps = dest_extent > block * blocks * size || source_extent > block * blocks * size;
    if (!has_gaps && oriel_fast_copy(direction, ctx, dest, source, extent, pe, ORIEL_BLOCKING))
        return;
    char *remote;
    if (has_gaps && dest && source &&
        oriel_fast_address(&oriel_fast_pes.transfers, ctx, put ? dest : source, extent, pe,
                           &remote)) {
        oriel_direct_copy_strided(put ? remote : dest, (size_t)dest_stride * size,
                                  put ? source : remote, (size_t)source_stride * size, block * size,
                                  blocks);
        if (!put) oriel_direct_acquire();
        return;
    }
    struct oriel_transfer transfer =
        describe(site, direction, ctx, dest, source, extent, size, pe, ORIEL_BLOCKING);
    if (has_gaps) {
        transfer.block_bytes = block * size;
        transfer.blocks = blocks;
        transfer.remote_stride = (size_t)(put ? dest_stride : source_stride) * size;
        transfer.local_stride = (size_t)(put ? source_stride : dest_stride) * size;
    }
    oriel_submit(&transfer.call);
}
