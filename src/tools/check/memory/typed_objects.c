#include "tools/check/memory/typed_objects.h"

#include "tools/check/memory/frames.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/common/python/interpreter.h"
#include "tools/common/runtime.h"
#include "tools/common/text.h"

#include <stdlib.h>

/* Bounds on the search for pointers inside arrays, records and other blocks. */
enum { MOST_ELEMENTS = 16, MOST_INDIRECTIONS = 2, MOST_POINTERS_OF_A_VARIABLE = 256 };

struct search {
    const char *address, *block;
    size_t block_bytes;
    struct oriel_typed_object best;
    int best_indirections;
    bool is_ambiguous;
    /* Of the variable that is being searched. */
    bool is_local;
    int pointers_left;
};

/* A value that may hold pointers, and the program's expression for it. */
struct value {
    const char *address;
    const struct oriel_data_type *type;
    const char *name;
    size_t named_bytes; /* of what has that name, of which the value may be a nameless part */
    bool is_target;     /* the name is that of a pointer to the value */
    int indirections;
};

static bool is_same_scalar(const struct oriel_typed_object *a, const struct oriel_typed_object *b,
                           const char *address) {
    struct oriel_data_path first, second;
    oriel_typed_object_path(a, address, &first);
    oriel_typed_object_path(b, address, &second);
    const struct oriel_data_part *x = oriel_last_part(&first), *y = oriel_last_part(&second);
    return x->type->kind == y->type->kind && x->type->bytes == y->type->bytes &&
           x->offset == y->offset;
}

static bool is_better(const struct search *search, const struct oriel_typed_object *found,
                      int indirections) {
    const struct oriel_typed_object *best = &search->best;
    if (found->start != best->start) return found->start < best->start;
    return indirections < search->best_indirections;
}

static void consider(struct search *search, struct oriel_typed_object *found, const char *name,
                     int indirections) {
    snprintf(found->name, sizeof found->name, "%s", name);
    found->is_local = search->is_local;
    bool is_first = !search->best.name[0];
    search->is_ambiguous |= !is_first && !is_same_scalar(found, &search->best, search->address);
    if (!is_first && !is_better(search, found, indirections)) return;
    search->best = *found;
    search->best_indirections = indirections;
}

static bool is_before_address(const struct search *search, const char *start) {
    return search->block && start >= search->block && start <= search->address;
}

static size_t bytes_from(const struct search *search, const char *start) {
    return search->block_bytes - (size_t)(start - search->block);
}

static bool ends_in_flexible_array(const struct oriel_data_type *record) {
    const struct oriel_data_type *last =
        record->count ? record->members[record->count - 1].type : NULL;
    return last && last->kind == ORIEL_DATA_ARRAY && !last->count;
}

static void consider_pointer(struct search *search, const struct value *pointer, const char *start,
                             const struct oriel_data_type *target) {
    if (!target->bytes) return;
    size_t bytes = bytes_from(search, start);
    struct oriel_typed_object found = {.start = start,
                                       .type = {.kind = ORIEL_DATA_ARRAY,
                                                .name = "",
                                                .bytes = bytes,
                                                .holds_pointer = target->holds_pointer,
                                                .count = bytes / target->bytes,
                                                .element = target},
                                       .handle_bytes = pointer->named_bytes,
                                       .lacks_bounds = target->is_fortran};
    /* A record may be the header of its block, with other data behind it. */
    bool is_record = target->kind == ORIEL_DATA_RECORD;
    bool is_flexible = is_record && ends_in_flexible_array(target);
    if (is_flexible || (is_record && (bytes == target->bytes || bytes % target->bytes))) {
        if (!is_flexible && search->address >= start + target->bytes) return;
        if (bytes >= target->bytes) found.type = *target;
    }
    consider(search, &found, pointer->name, pointer->indirections);
}

/* How many bytes can be read from there. A pointer that the program has not set may hold anything.
 */
static size_t readable_bytes(const char *start, size_t wanted) {
    struct oriel_malloc_block block;
    if ((uintptr_t)start % sizeof(void *)) return 0;
    if (oriel_runtime.locate(start, wanted, ORIEL_READ, &(struct oriel_place){0})) return wanted;
    if (!oriel_malloc_block_around(start, &block) || start >= block.start + block.bytes) return 0;
    return block.bytes - (size_t)(start - block.start);
}

static void search_value(struct search *search, const struct value *value);

/* Other threads may be writing the pointer, and a sanitizer may think it out of scope. */
__attribute__((no_sanitize("address", "thread"))) static const char *load_pointer(const char *at) {
    return (uintptr_t)at % sizeof(void *) ? NULL : *(const char *const volatile *)at;
}

static void search_pointer(struct search *search, const struct value *pointer,
                           const struct oriel_data_type *target) {
    const char *start = load_pointer(pointer->address);
    search->pointers_left--;
    if (!start || (!target && !(target = oriel_pointed_to(pointer->type)))) return;
    if (is_before_address(search, start)) consider_pointer(search, pointer, start, target);
    if (!target->holds_pointer || !target->bytes || pointer->indirections == MOST_INDIRECTIONS)
        return;
    size_t count = readable_bytes(start, target->bytes) / target->bytes;
    struct oriel_data_type array = {.kind = ORIEL_DATA_ARRAY, .count = count, .element = target};
    bool is_one_record = count == 1 && target->kind == ORIEL_DATA_RECORD;
    search_value(search, &(struct value){start, is_one_record ? target : &array, pointer->name,
                                         target->bytes, is_one_record, pointer->indirections + 1});
}

static void search_array(struct search *search, const struct value *array) {
    const struct oriel_data_type *type = array->type, *element = type->element;
    char name[ORIEL_LONGEST_NAME];
    for (size_t i = 0; i < type->count && i < MOST_ELEMENTS; i++) {
        if (snprintf(name, sizeof name, type->is_fortran ? "%s(%td)" : "%s[%td]", array->name,
                     type->first_index + (ptrdiff_t)i) >= (int)sizeof name)
            return;
        search_value(search, &(struct value){array->address + i * element->bytes, element, name,
                                             element->bytes, false, array->indirections});
    }
}

static void search_record(struct search *search, const struct value *record) {
    const char *separator = record->type->is_fortran ? "%" : record->is_target ? "->" : ".";
    char name[ORIEL_LONGEST_NAME];
    for (size_t i = 0; i < record->type->count; i++) {
        const struct oriel_data_member *member = &record->type->members[i];
        if (!member->type->holds_pointer) continue;
        struct value part = *record;
        part.address += member->offset;
        part.type = member->type;
        if (member->name) {
            if (snprintf(name, sizeof name, "%s%s%s", record->name, separator, member->name) >=
                (int)sizeof name)
                continue;
            part.name = name;
            part.named_bytes = member->type->bytes;
            part.is_target = false;
        }
        search_value(search, &part);
    }
}

static void search_value(struct search *search, const struct value *value) {
    if (search->pointers_left <= 0) return;
    if (value->type->kind == ORIEL_DATA_POINTER) search_pointer(search, value, NULL);
    if (value->type->kind == ORIEL_DATA_ARRAY) search_array(search, value);
    if (value->type->kind == ORIEL_DATA_RECORD) search_record(search, value);
}

/* In Fortran a variable can lie in a block, as a Cray pointer's target or as a dummy argument. */
static void consider_variable(struct search *search, const struct oriel_typed_variable *variable) {
    struct oriel_typed_object found = {.start = variable->address, .type = *variable->type};
    struct oriel_data_type *type = &found.type;
    if (type->kind == ORIEL_DATA_ARRAY && !type->count && type->element->bytes &&
        is_before_address(search, found.start)) {
        type->bytes = bytes_from(search, found.start);
        type->count = type->bytes / type->element->bytes;
    }
    if ((uintptr_t)search->address - (uintptr_t)found.start < type->bytes)
        consider(search, &found, variable->name, 0);
}

static void search_variable(const struct oriel_typed_variable *variable, bool is_readable,
                            void *state) {
    struct search *search = state;
    const struct oriel_data_type *type = variable->type;
    if (variable->address) consider_variable(search, variable);
    if (!search->block || !type->holds_pointer || !is_readable) return;
    struct value value = {.address =
                              variable->address ? variable->address : (const char *)variable->words,
                          .type = type,
                          .name = variable->name,
                          .named_bytes = type->bytes};
    search->pointers_left = MOST_POINTERS_OF_A_VARIABLE;
    if (type->kind == ORIEL_DATA_POINTER)
        search_pointer(search, &value, variable->target);
    else
        search_value(search, &value);
}

static void search_all_variables(struct search *search) {
    size_t count;
    const struct oriel_typed_variable *globals = oriel_typed_globals(&count);
    search->is_local = false;
    for (size_t i = 0; i < count; i++) search_variable(&globals[i], true, search);
    search->is_local = true;
    oriel_visit_locals(search_variable, search);
}

bool oriel_typed_object_around(const void *address, const void *block, size_t bytes,
                               struct oriel_typed_object *object) {
    struct search search = {.address = address, .block = block, .block_bytes = bytes};
    if (!oriel_python()) search_all_variables(&search); /* its variables are the interpreter's */
    if (!block && search.best.name[0]) { /* the program may carve other data out of a variable */
        search.block = search.best.start;
        search.block_bytes = search.best.type.bytes;
        search_all_variables(&search);
    }
    *object = search.best;
    object->is_ambiguous = search.is_ambiguous;
    return object->name[0];
}

char *oriel_element_name(const struct oriel_typed_object *object, const void *address) {
    struct oriel_data_path path;
    oriel_typed_object_path(object, address, &path);
    char *suffix, *name;
    size_t length;
    FILE *text = oriel_open_text(&suffix, &length);
    if (!object->lacks_bounds) oriel_data_path_print(text, &path);
    fclose(text);
    bool is_pointer = object->handle_bytes == sizeof(void *);
    if (is_pointer && !strcmp(suffix, "[0]") && object->type.count == 1)
        name = oriel_format("`*%s`", object->name);
    else if (object->handle_bytes && suffix[0] == '.')
        name = oriel_format("`%s%s%s`", object->name, is_pointer ? "->" : "[0].", suffix + 1);
    else
        name = oriel_format("`%s%s`", object->name, suffix);
    free(suffix);
    return name;
}
