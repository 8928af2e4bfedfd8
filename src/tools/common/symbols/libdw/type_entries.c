#include "tools/common/symbols/libdw/type_entries.h"

#include "base/errors.h"
#include "base/hash.h"
#include "tools/common/symbols/libdw/files.h"

#include <ctype.h>
#include <dwarf.h>
#include <search.h>
#include <string.h>

enum { MOST_DIMENSIONS = 15 };

struct known_type {
    struct oriel_data_type type;
    Dwarf_Die entry;
    uint64_t shape; /* tells apart the dimensions of an array, and the bounds that they have had */
};

static const struct oriel_data_type unknown = {.name = ""};
static void *known_types;

static int compare_types(const void *left, const void *right) {
    const struct known_type *a = left, *b = right;
    if (a->entry.addr != b->entry.addr) return a->entry.addr < b->entry.addr ? -1 : 1;
    return (a->shape > b->shape) - (a->shape < b->shape);
}

static bool is_fortran(Dwarf_Die *entry) {
    Dwarf_Sword first_index;
    int language = dwarf_srclang(dwarf_diecu(entry, &(Dwarf_Die){0}, NULL, NULL));
    return !dwarf_default_lower_bound(language, &first_index) && first_index == 1;
}

/* Returns the type that is known by that key, or a new one that has no name yet. */
static struct oriel_data_type *find_or_add(Dwarf_Die *entry, uint64_t shape) {
    struct known_type key = {.entry = *entry, .shape = shape};
    struct known_type **found = tfind(&key, &known_types, compare_types);
    if (found) return &(*found)->type;
    struct known_type *added = oriel_allocate(1, sizeof *added);
    *added = key;
    added->type.is_fortran = is_fortran(entry);
    tsearch(added, &known_types, compare_types);
    return &added->type;
}

static bool follow_type(Dwarf_Die *entry, Dwarf_Die *type) {
    Dwarf_Attribute attribute;
    if (!dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type)) return false;
    /* With -fdebug-types-section, the entry only names another. */
    dwarf_formref_die(dwarf_attr(type, DW_AT_signature, &attribute), type);
    return true;
}

static const struct oriel_data_type *type_of(Dwarf_Die *entry,
                                             const struct oriel_dwarf_frame *frame);

static enum oriel_data_kind scalar_kind(Dwarf_Die *entry) {
    switch (oriel_dwarf_number(entry, DW_AT_encoding)) {
    case DW_ATE_float: return ORIEL_DATA_REAL;
    case DW_ATE_complex_float: return ORIEL_DATA_COMPLEX;
    default: return dwarf_bytesize(entry) > 1 ? ORIEL_DATA_INTEGER : ORIEL_DATA_OPAQUE;
    }
}

/* C and C++ reserve such names for the compiler and its libraries. */
static bool is_reserved(const char *name) {
    return name[0] == '_' &&
           (name[1] == '_' || isupper((unsigned char)name[1]) || !strncmp(name, "_vptr", 5));
}

static bool is_data_member(Dwarf_Die *entry) {
    int tag = dwarf_tag(entry);
    return (tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
           !dwarf_hasattr(entry, DW_AT_bit_size) &&
           !dwarf_formudata(dwarf_attr(entry, DW_AT_data_member_location, &(Dwarf_Attribute){0}),
                            &(Dwarf_Word){0});
}

static void read_record(Dwarf_Die *entry, struct oriel_data_type *record) {
    Dwarf_Die child;
    size_t count = 0;
    for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child))
        count += is_data_member(&child);
    struct oriel_data_member *members = oriel_allocate(count + 1, sizeof *members);
    record->kind = ORIEL_DATA_RECORD;
    record->members = members;
    for (int end = dwarf_child(entry, &child); !end; end = dwarf_siblingof(&child, &child)) {
        if (!is_data_member(&child)) continue;
        const char *name = dwarf_diename(&child);
        const struct oriel_data_type *type = type_of(&child, NULL);
        members[record->count++] = (struct oriel_data_member){
            name && !is_reserved(name) ? name : NULL,
            oriel_dwarf_number(&child, DW_AT_data_member_location), type};
        record->holds_pointer |= type->holds_pointer;
    }
}

static const struct oriel_data_type *read_array(Dwarf_Die *entry,
                                                const struct oriel_dwarf_frame *frame) {
    Dwarf_Die ranges[MOST_DIMENSIONS], range;
    size_t rank = 0;
    for (int end = dwarf_child(entry, &range); !end && rank < MOST_DIMENSIONS;
         end = dwarf_siblingof(&range, &range))
        ranges[rank++] = range;
    const struct oriel_data_type *element = type_of(entry, frame);
    bool by_columns = is_fortran(entry);
    for (size_t i = 0; i < rank; i++) {
        int64_t first = by_columns;
        size_t count = oriel_dwarf_extent(frame, &ranges[by_columns ? i : rank - 1 - i], &first);
        uint64_t shape = ((uintptr_t)element * ORIEL_GOLDEN_RATIO + count) * ORIEL_GOLDEN_RATIO;
        struct oriel_data_type *array = find_or_add(entry, shape + (uint64_t)first);
        if (!array->name)
            *array = (struct oriel_data_type){.kind = ORIEL_DATA_ARRAY,
                                              .name = "",
                                              .bytes = count * element->bytes,
                                              .is_fortran = by_columns,
                                              .holds_pointer = element->holds_pointer,
                                              .count = count,
                                              .element = element,
                                              .first_index = (ptrdiff_t)first};
        element = array;
    }
    return element;
}

static void read_type(Dwarf_Die *entry, struct oriel_data_type *type) {
    switch (dwarf_tag(entry)) {
    case DW_TAG_base_type:
    case DW_TAG_enumeration_type: type->kind = scalar_kind(entry); break;
    case DW_TAG_structure_type:
    case DW_TAG_class_type: read_record(entry, type); break;
    case DW_TAG_array_type: /* the descriptor of a Fortran array starts with its data's address */
    case DW_TAG_pointer_type:
    case DW_TAG_reference_type:
    case DW_TAG_rvalue_reference_type:
        type->kind = ORIEL_DATA_POINTER;
        type->bytes = sizeof(void *);
        type->holds_pointer = true;
        break;
    default: break;
    }
}

static const struct oriel_data_type *type_of(Dwarf_Die *entry,
                                             const struct oriel_dwarf_frame *frame) {
    Dwarf_Die declared, peeled;
    if (!follow_type(entry, &declared) || dwarf_peel_type(&declared, &peeled)) return &unknown;
    if (dwarf_tag(&peeled) == DW_TAG_array_type && !dwarf_hasattr(&peeled, DW_AT_data_location))
        return read_array(&peeled, frame);
    struct oriel_data_type *type = find_or_add(&peeled, 0);
    if (type->name) return type;
    const char *name = dwarf_diename(&peeled) ? dwarf_diename(&peeled) : dwarf_diename(&declared);
    type->name = name ? name : "";
    type->bytes = oriel_dwarf_number(&peeled, DW_AT_byte_size);
    read_type(&peeled, type);
    return type;
}

static const struct oriel_data_type *target_of(const struct oriel_data_type *pointer,
                                               const struct oriel_dwarf_frame *frame) {
    Dwarf_Die entry = ((const struct known_type *)pointer)->entry;
    const struct oriel_data_type *target = type_of(&entry, frame);
    return target == &unknown ? NULL : target;
}

const struct oriel_data_type *oriel_pointed_to(const struct oriel_data_type *pointer) {
    oriel_debug_files_lock();
    const struct oriel_data_type *target = target_of(pointer, NULL);
    oriel_debug_files_unlock();
    return target;
}

bool oriel_read_variable(Dwarf_Die *entry, const struct oriel_dwarf_frame *frame,
                         struct oriel_typed_variable *variable) {
    *variable = (struct oriel_typed_variable){.name = dwarf_diename(entry)};
    if (!variable->name || is_reserved(variable->name) || strchr(variable->name, '.')) return false;
    variable->type = type_of(entry, frame);
    if (variable->type->kind == ORIEL_DATA_POINTER)
        variable->target = target_of(variable->type, frame);
    dwarf_decl_line(entry, &variable->line);
    return variable->type != &unknown;
}
