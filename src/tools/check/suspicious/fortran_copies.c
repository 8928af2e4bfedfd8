#include "tools/check/suspicious/fortran_copies.h"

#include "tools/check/memory/frames.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/source_text.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

const char oriel_fortran_copy_name[] =
    "a temporary copy that the compiler has made of an array section with gaps";
const char oriel_fortran_copy_advice[] =
    "\n    Pass the section's first element to a strided routine, iput or iget, or use a "
    "contiguous array.";

static bool is_allocated_for_call(struct oriel_site site, const struct oriel_malloc_block *block) {
    if (strstr(oriel_inspect_code(block->caller).module, "/libgfortran")) return true;
    char *allocation = oriel_line_of(block->caller), *call = oriel_line_of(site.caller);
    bool same_line = !strcmp(allocation, call);
    free(allocation);
    free(call);
    return same_line;
}

static bool passes_section(struct oriel_site site) {
    struct oriel_source_call source = oriel_source_call_at(site);
    bool found = false;
    for (size_t i = 0; source.is_fortran && i < source.count; i++)
        if (strchr(source.arguments[i], ':')) found = true;
    oriel_source_call_free(&source);
    return found;
}

bool oriel_is_fortran_copy(struct oriel_site site, const void *address) {
    struct oriel_malloc_block block;
    bool is_temporary = oriel_malloc_block_around(address, &block)
                            ? is_allocated_for_call(site, &block)
                            : oriel_may_be_on_stack(address);
    return is_temporary && passes_section(site);
}

void oriel_fortran_copies_check(const struct oriel_typed_call *typed) {
    const struct oriel_transfer *transfer = (const void *)typed->call;
    const struct oriel_typed_buffer *local =
        transfer->direction == ORIEL_PUT ? &typed->source : &typed->dest;
    struct oriel_site site = typed->call->site;
    if (transfer->mode == ORIEL_BLOCKING || local->object.name[0] ||
        !oriel_is_fortran_copy(site, local->address))
        return;
    oriel_report_at(ORIEL_FINDING_USE_AFTER_FREE, site,
                    "%s is %s, and it ends when this non-blocking call returns%s", local->argument,
                    oriel_fortran_copy_name, oriel_fortran_copy_advice);
}
