#include "tools/common/symbols/data_types.h"

static bool step_into_array(const struct oriel_data_part *array, struct oriel_data_part *part) {
    const struct oriel_data_type *element = array->type->element;
    if (!element->bytes) return false;
    *part = (struct oriel_data_part){element, array->offset % element->bytes,
                                     array->offset / element->bytes, NULL};
    return true;
}

static bool step_into_record(const struct oriel_data_part *record, struct oriel_data_part *part) {
    for (size_t i = 0; i < record->type->count; i++) {
        const struct oriel_data_member *member = &record->type->members[i];
        size_t offset = record->offset - member->offset;
        bool is_flexible = member->type->kind == ORIEL_DATA_ARRAY && !member->type->count;
        bool is_empty = member->type->kind == ORIEL_DATA_RECORD && !member->type->count;
        if (record->offset < member->offset || is_empty) continue;
        if (offset >= member->type->bytes && !is_flexible) continue;
        *part = (struct oriel_data_part){member->type, offset, 0, member->name};
        return true;
    }
    return false;
}

void oriel_data_path_to(const struct oriel_data_type *type, size_t offset,
                        struct oriel_data_path *path) {
    path->parts[0] = (struct oriel_data_part){.type = type, .offset = offset};
    for (path->count = 1; path->count < ORIEL_DEEPEST_DATA; path->count++) {
        struct oriel_data_part *next = &path->parts[path->count], *last = next - 1;
        if (!(last->type->kind == ORIEL_DATA_ARRAY && step_into_array(last, next)) &&
            !(last->type->kind == ORIEL_DATA_RECORD && step_into_record(last, next)))
            return;
    }
}

static ptrdiff_t subscript_of(const struct oriel_data_part *element) {
    return element[-1].type->first_index + (ptrdiff_t)element->index;
}

/* Fortran writes the innermost subscript first. Returns the last element that it has printed. */
static const struct oriel_data_part *print_subscripts(FILE *to, const struct oriel_data_part *first,
                                                      const struct oriel_data_part *last) {
    const struct oriel_data_part *innermost = first;
    while (innermost < last && innermost->type->kind == ORIEL_DATA_ARRAY) innermost++;
    for (const struct oriel_data_part *part = innermost; part >= first; part--)
        fprintf(to, "%c%td", part == innermost ? '(' : ',', subscript_of(part));
    fputs(innermost->type->kind == ORIEL_DATA_ARRAY ? ",...)" : ")", to);
    return innermost;
}

void oriel_data_path_print(FILE *to, const struct oriel_data_path *path) {
    const struct oriel_data_part *last = oriel_last_part(path);
    for (const struct oriel_data_part *part = path->parts + 1; part <= last; part++) {
        const struct oriel_data_type *whole = part[-1].type;
        if (whole->kind == ORIEL_DATA_ARRAY && whole->is_fortran)
            part = print_subscripts(to, part, last);
        else if (whole->kind == ORIEL_DATA_ARRAY)
            fprintf(to, "[%td]", subscript_of(part));
        else if (part->member)
            fprintf(to, "%c%s", whole->is_fortran ? '%' : '.', part->member);
    }
}

size_t oriel_first_pointer_in(const struct oriel_data_type *type) {
    if (type->kind == ORIEL_DATA_ARRAY) return oriel_first_pointer_in(type->element);
    for (size_t i = 0; type->kind == ORIEL_DATA_RECORD && i < type->count; i++)
        if (type->members[i].type->holds_pointer)
            return type->members[i].offset + oriel_first_pointer_in(type->members[i].type);
    return 0;
}
