/* The always-on checks. Each ends the job with a message that names the argument. */
#ifndef ORIEL_API_ARGUMENTS_H
#define ORIEL_API_ARGUMENTS_H

#include "base/errors.h"
#include "base/segments.h"
#include "contexts/context.h"
#include "core/team.h"

/* NULL for SHMEM_CTX_INVALID. */
struct oriel_context *oriel_optional_context(struct oriel_site site, shmem_ctx_t ctx);
struct oriel_context *oriel_require_context(struct oriel_site site, shmem_ctx_t ctx);

/* Returns the PE's number in SHMEM_TEAM_WORLD. */
int oriel_require_member(struct oriel_site site, const char *argument,
                         const struct oriel_pe_set *members, int pe);

void oriel_require_pointer(struct oriel_site site, const char *argument, const void *pointer);

/* Returns count * size, and ends the job if that overflows. */
size_t oriel_require_bytes(struct oriel_site site, const char *argument, size_t count, size_t size);

/* Symmetric words that are read or written atomically. */
struct oriel_place oriel_require_words(struct oriel_site site, const char *argument,
                                       const void *words, size_t count, size_t size,
                                       enum oriel_access access);

/* The bytes from the first to the last of `blocks` blocks that lie `stride` elements apart. */
size_t oriel_require_extent(struct oriel_site site, const char *argument, ptrdiff_t stride,
                            size_t block, size_t blocks, size_t size);

#endif
