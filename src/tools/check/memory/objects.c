#include "tools/check/memory/objects.h"

#include "base/errors.h"
#include "tools/check/memory/overruns.h"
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

struct known_block {
    struct oriel_block block;
    /* As it was last found, for a report from a thread or a function that has no pointer to it. */
    struct oriel_typed_object typed;
    size_t element_bytes; /* by its use: 0 if it has had none, and 1 if its uses differ */
};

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

/* Needs the lock. NULL unless that very block is known. */
static struct known_block *find_known(const struct oriel_block *block) {
    struct known_block **found =
        tfind(&(struct oriel_block){.offset = block->offset, .bytes = 1}, &blocks, compare_blocks);
    return found && (*found)->block.offset == block->offset ? *found : NULL;
}

void oriel_objects_put_block(const struct oriel_block *block) {
    struct known_block *copy = oriel_allocate(1, sizeof *copy);
    copy->block = *block;
    pthread_rwlock_wrlock(&blocks_lock);
    const struct known_block *live = block->freed.routine ? find_known(block) : NULL;
    if (live) copy->typed = live->typed;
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

static const char *heap_address(size_t offset) {
    return oriel_tool_address((struct oriel_place){ORIEL_HEAP, offset});
}

static bool type_of_block(const struct oriel_block *block, size_t offset,
                          struct oriel_typed_object *object) {
    const char *start = heap_address(block->offset);
    bool found = oriel_typed_object_around(heap_address(offset), start, block->bytes, object);
    pthread_rwlock_wrlock(&blocks_lock);
    struct known_block *known = find_known(block);
    if (known && found && object->start == start) known->typed = *object;
    if (known && !found && offset - block->offset < known->typed.type.bytes) *object = known->typed;
    pthread_rwlock_unlock(&blocks_lock);
    return object->name[0];
}

bool oriel_objects_type_of(struct oriel_place place, struct oriel_typed_object *object) {
    struct oriel_block block;
    if (place.segment != ORIEL_HEAP)
        return oriel_typed_object_around(oriel_tool_address(place), NULL, 0, object);
    return oriel_objects_block_around(place.offset, &block) && !block.freed.routine &&
           place.offset < block.offset + block.bytes && type_of_block(&block, place.offset, object);
}

void oriel_objects_note_element_size(struct oriel_place place, size_t bytes) {
    struct oriel_block block;
    if (place.segment != ORIEL_HEAP || !oriel_objects_block_around(place.offset, &block)) return;
    pthread_rwlock_wrlock(&blocks_lock);
    struct known_block *known = find_known(&block);
    if (known)
        known->element_bytes = !known->element_bytes || known->element_bytes == bytes ? bytes : 1;
    pthread_rwlock_unlock(&blocks_lock);
}

static char *block_origin(const struct oriel_block *block) {
    char *line = oriel_stack_line(block->allocated.stack);
    char *origin = oriel_format("the block from %s at %s", block->allocated.routine, line);
    free(line);
    return origin;
}

char *oriel_block_name(const struct oriel_block *block) {
    struct oriel_typed_object object;
    char *origin = block_origin(block);
    if (!type_of_block(block, block->offset, &object)) return origin;
    char *name = oriel_format("`%s` (%s)", object.name, origin);
    free(origin);
    return name;
}

static char *variable_name(const struct oriel_variable *variable) {
    char *name = oriel_source_name(variable->name), *quoted = oriel_format("`%s`", name);
    free(name);
    return quoted;
}

/* Frees `name`. */
static char *with_position(char *name, size_t byte, size_t bytes) {
    if (!byte) return name;
    char *text = oriel_format("%s (byte %zu of %zu)", name, byte, bytes);
    free(name);
    return text;
}

/* An address inside a scalar, a union or padding also gets its byte. */
static char *element_name(const struct oriel_typed_object *object, const char *address) {
    struct oriel_data_path path;
    oriel_typed_object_path(object, address, &path);
    const struct oriel_data_part *part = object->lacks_bounds ? path.parts : oriel_last_part(&path);
    return with_position(oriel_element_name(object, address), part->offset, part->type->bytes);
}

/* Frees `origin`. */
static char *name_by_use(char *origin, const struct oriel_block *block, size_t byte) {
    pthread_rwlock_rdlock(&blocks_lock);
    const struct known_block *known = find_known(block);
    size_t size = known ? known->element_bytes : 0;
    pthread_rwlock_unlock(&blocks_lock);
    if (size < 2 || byte % size || block->bytes == size)
        return with_position(origin, byte, block->bytes);
    char *name = oriel_format("element %zu of %s", byte / size, origin);
    free(origin);
    return name;
}

static char *name_in_heap(size_t offset, bool names_whole) {
    struct oriel_block block;
    struct oriel_typed_object object;
    if (!oriel_objects_block_around(offset, &block))
        return oriel_format("byte %zu of the heap", offset);
    if (names_whole && offset == block.offset) return oriel_block_name(&block);
    char *origin = block_origin(&block);
    if (!type_of_block(&block, offset, &object))
        return name_by_use(origin, &block, offset - block.offset);
    char *element = element_name(&object, heap_address(offset));
    char *name = oriel_format("%s (in %s)", element, origin);
    free(element);
    free(origin);
    return name;
}

static char *name_of(struct oriel_place place, bool names_whole) {
    if (place.segment == ORIEL_HEAP) return name_in_heap(place.offset, names_whole);
    const char *address = oriel_tool_address(place);
    struct oriel_typed_object object;
    const struct oriel_variable *variable = variable_around(address);
    if (oriel_objects_type_of(place, &object)) {
        /* A C++ symbol also has the variable's class and namespaces. */
        if (variable && variable->start == object.start && oriel_is_mangled(variable->name)) {
            char *qualified = oriel_source_name(variable->name);
            snprintf(object.name, sizeof object.name, "%s", qualified);
            free(qualified);
        }
        return names_whole && address == object.start ? oriel_format("`%s`", object.name)
                                                      : element_name(&object, address);
    }
    if (!variable) return oriel_format("byte %zu of the globals", place.offset);
    return with_position(variable_name(variable), address - variable->start, variable->bytes);
}

char *oriel_object_name(struct oriel_place place) { return name_of(place, false); }

char *oriel_argument_name(struct oriel_place place) { return name_of(place, true); }

static void report_block_overrun(struct oriel_site site, const char *argument,
                                 const struct oriel_block *block, size_t offset, size_t bytes) {
    if (oriel_already_reported_at(ORIEL_FINDING_OVERRUN, site)) return;
    struct oriel_typed_object object;
    type_of_block(block, block->offset, &object);
    char *name = oriel_block_name(block);
    oriel_report_overrun(site, argument, name, &object,
                         (struct oriel_overrun){block->bytes, offset - block->offset, bytes});
    free(name);
}

static void report_variable_overrun(struct oriel_site site, const char *argument,
                                    const struct oriel_variable *variable, const char *address,
                                    size_t bytes) {
    if (oriel_already_reported_at(ORIEL_FINDING_OVERRUN, site)) return;
    struct oriel_typed_object object;
    bool is_typed = oriel_typed_object_around(address, NULL, 0, &object);
    /* A common block is one symbol, but the program knows only its variables. */
    bool is_fortran = is_typed && object.type.is_fortran;
    const char *start = is_fortran ? object.start : variable->start;
    char *name = is_fortran ? oriel_format("`%s`", object.name) : variable_name(variable);
    oriel_report_overrun(site, argument, name, &object,
                         (struct oriel_overrun){is_fortran ? object.type.bytes : variable->bytes,
                                                (size_t)(address - start), bytes});
    free(name);
}

static void report_use_after_free(struct oriel_site site, const char *argument,
                                  const struct oriel_block *block) {
    if (oriel_already_reported_at(ORIEL_FINDING_USE_AFTER_FREE, site)) return;
    char *name = oriel_block_name(block), *line = oriel_stack_line(block->freed.stack);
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
        report_block_overrun(site, argument, &block, offset, bytes);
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
        report_variable_overrun(site, argument, variable, address, bytes);
}
