#include "tools/check/memory/objects.h"

#include "base/errors.h"
#include "tools/check/report/report.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/lines.h"
#include "tools/common/symbols/names.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

static struct oriel_variable *variables; /* by address, and none inside another */
static size_t variable_count;

/* Freed blocks stay until their memory is used again. */
static void *blocks;
static pthread_rwlock_t blocks_lock = PTHREAD_RWLOCK_INITIALIZER;
static _Atomic uint64_t blocks_version = 1;

static int order_variables(const void *left, const void *right) {
    const struct oriel_variable *a = left, *b = right;
    if (a->start != b->start) return a->start < b->start ? -1 : 1;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

void oriel_objects_start(void) {
    size_t count;
    variables = oriel_global_variables(&count);
    if (count) qsort(variables, count, sizeof *variables, order_variables);
    if (oriel_libdw_is_missing())
        oriel_unchecked("bounds of globals: Oriel was built without libdw", NULL);
    /* The user has stripped the symbol table, or the system has none, so only --strict points that
     * out. Python's own globals are not the program's. */
    else if (!count && oriel_runtime.settings->strict.value && !oriel_python())
        oriel_unchecked("bounds of globals: the executable has no ELF symbol table", NULL);
    variable_count = 0;
    const char *end = NULL;
    for (size_t i = 0; i < count; i++) {
        if (variables[i].start < end) continue;
        end = variables[i].start + variables[i].bytes;
        variables[variable_count++] = variables[i];
    }
}

static int compare_blocks(const void *left, const void *right) {
    const struct oriel_block *a = left, *b = right;
    if (a->offset + a->bytes + a->redzone_bytes <= b->offset) return -1;
    return a->offset >= b->offset + b->bytes + b->redzone_bytes;
}

static void forget_blocks(const struct oriel_block *range) {
    blocks_version++;
    for (struct oriel_block **found; (found = tfind(range, &blocks, compare_blocks));) {
        struct oriel_block *block = *found;
        tdelete(block, &blocks, compare_blocks);
        free(block);
    }
}

void oriel_objects_stop(void) {
    forget_blocks(&(struct oriel_block){.bytes = SIZE_MAX});
    free(variables);
    variable_count = 0;
}

void oriel_objects_put_block(const struct oriel_block *block) {
    struct oriel_block *copy = oriel_allocate(1, sizeof *copy);
    *copy = *block;
    pthread_rwlock_wrlock(&blocks_lock);
    forget_blocks(block);
    tsearch(copy, &blocks, compare_blocks);
    pthread_rwlock_unlock(&blocks_lock);
}

bool oriel_objects_block_around(size_t offset, struct oriel_block *block) {
    struct oriel_block byte = {.offset = offset, .bytes = 1};
    pthread_rwlock_rdlock(&blocks_lock);
    struct oriel_block **found = tfind(&byte, &blocks, compare_blocks);
    if (found) *block = **found;
    pthread_rwlock_unlock(&blocks_lock);
    return found;
}

bool oriel_objects_get_block(size_t offset, struct oriel_block *block) {
    return oriel_objects_block_around(offset, block) && block->offset == offset;
}

static int find_variable(const void *address, const void *element) {
    const struct oriel_variable *variable = element;
    if ((const char *)address < variable->start) return -1;
    return (const char *)address >= variable->start + variable->bytes;
}

static const struct oriel_variable *variable_around(const char *address) {
    if (!variable_count) return NULL;
    return bsearch(address, variables, variable_count, sizeof *variables, find_variable);
}

static char *block_name(const struct oriel_block *block) {
    char *line = oriel_line_of(block->allocated.caller);
    char *name = oriel_format("the block from %s at %s", block->allocated.routine, line);
    free(line);
    return name;
}

static char *variable_name(const struct oriel_variable *variable) {
    char *name = oriel_source_name(variable->name), *quoted = oriel_format("`%s`", name);
    free(name);
    return quoted;
}

static char *with_position(char *name, size_t byte, size_t bytes) {
    if (!byte) return name;
    char *text = oriel_format("%s (byte %zu of %zu)", name, byte, bytes);
    free(name);
    return text;
}

char *oriel_object_name(struct oriel_place place) {
    struct oriel_block block;
    if (place.segment == ORIEL_HEAP) {
        if (!oriel_objects_block_around(place.offset, &block))
            return oriel_format("byte %zu of the heap", place.offset);
        return with_position(block_name(&block), place.offset - block.offset, block.bytes);
    }
    const char *address = oriel_tool_address(place);
    const struct oriel_variable *variable = variable_around(address);
    if (!variable) return oriel_format("byte %zu of the globals", place.offset);
    return with_position(variable_name(variable), address - variable->start, variable->bytes);
}

/* Frees `object`. */
static void report_overrun(struct oriel_site site, const char *argument, char *object, size_t size,
                           size_t start, size_t bytes) {
    oriel_report_at(ORIEL_FINDING_OVERRUN, site,
                    "%s overruns %s: it reaches bytes %zu to %zu, but there are only %zu", argument,
                    object, start, start + bytes - 1, size);
    free(object);
}

static void report_use_after_free(struct oriel_site site, const char *argument,
                                  const struct oriel_block *block) {
    char *name = block_name(block), *line = oriel_line_of(block->freed.caller);
    oriel_report_at(ORIEL_FINDING_USE_AFTER_FREE, site,
                    "use after free: %s lies in %s, which was freed by %s at %s", argument, name,
                    block->freed.routine, line);
    free(name);
    free(line);
}

static void check_heap(struct oriel_site site, const char *argument, size_t offset, size_t bytes) {
    static _Thread_local struct {
        uint64_t version;
        size_t start, end;
    } last;
    uint64_t version = blocks_version;
    if (last.version == version && offset >= last.start && offset + bytes <= last.end) return;

    struct oriel_block block;
    if (!oriel_objects_block_around(offset, &block)) {
        oriel_report_at(
            ORIEL_FINDING_OVERRUN, site,
            "%s lies in the symmetric heap, but outside every block: check its index, and "
            "that its block is not freed",
            argument);
    } else if (block.freed.routine) {
        report_use_after_free(site, argument, &block);
    } else if (offset + bytes > block.offset + block.bytes) {
        report_overrun(site, argument, block_name(&block), block.bytes, offset - block.offset,
                       bytes);
    } else {
        last.version = version;
        last.start = block.offset;
        last.end = block.offset + block.bytes;
    }
}

void oriel_objects_check(struct oriel_site site, const char *argument, struct oriel_place place,
                         size_t bytes) {
    if (!bytes) return;
    if (oriel_tool_in_heap(place)) {
        check_heap(site, argument, place.offset, bytes);
        return;
    }
    const char *address =
        place.segment == ORIEL_HEAP
            ? oriel_runtime.relocated->base + (place.offset - oriel_runtime.relocated->offset)
            : oriel_tool_address(place);
    const struct oriel_variable *variable = variable_around(address);
    if (variable && address + bytes > variable->start + variable->bytes)
        report_overrun(site, argument, variable_name(variable), variable->bytes,
                       address - variable->start, bytes);
}
