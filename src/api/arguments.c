#include "api/arguments.h"

struct oriel_context *oriel_optional_context(struct oriel_site site, shmem_ctx_t ctx) {
    oriel_require_running(site);
    struct oriel_context *context = oriel_context_find(ctx);
    if (!context && ctx != SHMEM_CTX_INVALID)
        oriel_fail(site,
                   "ctx is an invalid handle (%p): the context was destroyed, or never created",
                   (void *)ctx);
    return context;
}

struct oriel_context *oriel_require_context(struct oriel_site site, shmem_ctx_t ctx) {
    struct oriel_context *context = oriel_optional_context(site, ctx);
    if (!context)
        oriel_fail(site,
                   "ctx is SHMEM_CTX_INVALID, an invalid handle; check what its creation returned");
    return context;
}

int oriel_require_member(struct oriel_site site, const char *argument,
                         const struct oriel_pe_set *members, int pe) {
    if (pe < 0 || pe >= members->size)
        oriel_fail(site, "%s is %d, but the team has PEs 0 to %d", argument, pe, members->size - 1);
    return oriel_pe_set_member(members, pe);
}

void oriel_require_pointer(struct oriel_site site, const char *argument, const void *pointer) {
    if (!pointer) oriel_fail(site, "%s is NULL, but the call needs memory there", argument);
}

size_t oriel_require_bytes(struct oriel_site site, const char *argument, size_t count,
                           size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        oriel_fail(site, "%s is %zu, which is more than memory holds; was it negative?", argument,
                   count);
    return bytes;
}

struct oriel_place oriel_require_words(struct oriel_site site, const char *argument,
                                       const void *words, size_t count, size_t size,
                                       enum oriel_access access) {
    size_t bytes = oriel_require_bytes(site, "nelems", count, size);
    struct oriel_place place = oriel_require_symmetric(site, argument, words, bytes, access);
    if (count > 0 && (uintptr_t)words & (size - 1))
        oriel_fail(site, "%s (%p) is misaligned: an atomic access needs a multiple of %zu",
                   argument, words, size);
    return place;
}

size_t oriel_require_extent(struct oriel_site site, const char *argument, ptrdiff_t stride,
                            size_t block, size_t blocks, size_t size) {
    if (block == 0 || blocks == 0) return 0;
    if (blocks > 1 && (stride < 1 || (size_t)stride < block))
        oriel_fail(site, "%s is %td, but the stride must be at least %zu", argument, stride, block);
    size_t extent;
    if (__builtin_mul_overflow(blocks - 1, (size_t)stride, &extent) ||
        __builtin_add_overflow(extent, block, &extent) ||
        __builtin_mul_overflow(extent, size, &extent) || extent > PTRDIFF_MAX)
        oriel_fail(site, "%s is %td, so %zu blocks of %zu span more than memory holds", argument,
                   stride, blocks, block);
    return extent;
}
