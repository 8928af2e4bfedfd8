#include "tools/check/suspicious/typed_call.h"

#include "base/group.h"
#include "tools/check/memory/malloc_blocks.h"
#include "tools/check/memory/objects.h"
#include "tools/common/runtime.h"

/* Routines that only copy pass on just the size of their type. */
static oriel_type type_in_name(const char *routine, size_t size) {
    static const struct {
        const char *word;
        oriel_type kind;
    } words[] = {{"_float_", ORIEL_REAL},  {"double_", ORIEL_REAL},    {"_int", ORIEL_SIGNED},
                 {"_uint", ORIEL_SIGNED},  {"long_", ORIEL_SIGNED},    {"short_", ORIEL_SIGNED},
                 {"_size_", ORIEL_SIGNED}, {"_ptrdiff_", ORIEL_SIGNED}};
    for (size_t i = 0; size > 1 && i < sizeof words / sizeof *words; i++)
        if (strstr(routine, words[i].word)) return words[i].kind | (oriel_type)size;
    return (oriel_type)size;
}

static bool find_object(const char *address, struct oriel_typed_object *object) {
    struct oriel_place place;
    struct oriel_malloc_block block = {0};
    if (oriel_runtime.locate(address, 1, ORIEL_READ, &place))
        return oriel_objects_type_of(place, object);
    if (oriel_malloc_block_around(address, &block) && address >= block.start + block.bytes)
        return false;
    return oriel_typed_object_around(address, block.start, block.bytes, object);
}

static void look_up(struct oriel_typed_buffer *buffer, const char *argument, const void *address) {
    buffer->argument = argument;
    buffer->address = address;
    if (address && find_object(address, &buffer->object) && !buffer->object.is_ambiguous)
        oriel_typed_object_path(&buffer->object, address, &buffer->path);
}

static void describe_transfer(const struct oriel_transfer *transfer,
                              struct oriel_typed_call *typed) {
    bool put = transfer->direction == ORIEL_PUT;
    const char *routine = transfer->call.site.routine, *verb = strrchr(routine, '_');
    bool has_buffer = !verb || (strcmp(verb, "_p") != 0 && strcmp(verb, "_g") != 0);
    const void *local = has_buffer ? transfer->local : NULL;
    typed->type = type_in_name(routine, transfer->element_bytes);
    typed->count = transfer->blocks * transfer->block_bytes / transfer->element_bytes;
    typed->has_gaps = transfer->blocks > 1;
    look_up(&typed->dest, "dest", put ? transfer->target.address : local);
    look_up(&typed->source, "source", put ? local : transfer->target.address);
}

static void describe_atomic(const struct oriel_atomic *atomic, struct oriel_typed_call *typed) {
    typed->type = atomic->type;
    typed->computes = atomic->op == ORIEL_AMO_ADD;
    if (atomic->op == ORIEL_AMO_FETCH)
        look_up(&typed->source, "source", atomic->target.address);
    else
        look_up(&typed->dest, "dest", atomic->target.address);
}

static void describe_condition(const struct oriel_condition *condition,
                               struct oriel_typed_call *typed) {
    typed->type = condition->type;
    typed->count = condition->count;
    typed->computes = true;
    look_up(&typed->source, condition->count > 1 ? "ivars" : "ivar", condition->words);
}

static void describe_collective(const struct oriel_collective *collective,
                                struct oriel_typed_call *typed) {
    bool reduces = collective->op >= ORIEL_REDUCE;
    bool gives = collective->op != ORIEL_BROADCAST || collective->root == collective->group->rank;
    typed->type =
        reduces ? collective->type : type_in_name(collective->call.site.routine, collective->type);
    typed->count = collective->count;
    typed->has_gaps = collective->dest_stride > 1 || collective->source_stride > 1;
    typed->computes = reduces && collective->reduction >= ORIEL_OP_MAX;
    look_up(&typed->dest, "dest", collective->dest);
    look_up(&typed->source, "source", gives ? collective->source : NULL);
}

static void note_use(const struct oriel_typed_call *typed,
                     const struct oriel_typed_buffer *buffer) {
    struct oriel_place place;
    if (oriel_routine_has_type(typed) && !buffer->object.name[0] &&
        oriel_runtime.locate(buffer->address, 1, ORIEL_READ, &place))
        oriel_objects_note_element_size(place, oriel_type_size(typed->type));
}

void oriel_typed_call_of(const struct oriel_call *call, struct oriel_typed_call *typed) {
    *typed = (struct oriel_typed_call){.call = call, .count = 1};
    switch (call->kind) {
    case ORIEL_CALL_TRANSFER: describe_transfer((const void *)call, typed); break;
    case ORIEL_CALL_ATOMIC: describe_atomic((const void *)call, typed); break;
    case ORIEL_CALL_CONDITION: describe_condition((const void *)call, typed); break;
    default: describe_collective((const void *)call, typed); break;
    }
    note_use(typed, &typed->dest);
    note_use(typed, &typed->source);
}

const struct oriel_data_type *oriel_first_number(const struct oriel_typed_buffer *buffer) {
    const struct oriel_data_type *type =
        buffer->path.count ? oriel_last_part(&buffer->path)->type : NULL;
    return type && oriel_is_number(type) ? type : NULL;
}

bool oriel_is_in_record(const struct oriel_typed_buffer *buffer) {
    for (size_t i = 0; i < buffer->path.count; i++)
        if (buffer->path.parts[i].type->kind == ORIEL_DATA_RECORD) return true;
    return false;
}

bool oriel_is_whole_object(const struct oriel_typed_buffer *buffer, size_t bytes) {
    for (size_t i = 0; i < buffer->path.count; i++) {
        const struct oriel_data_part *part = &buffer->path.parts[i];
        bool is_element = i && !part->member && part->type->kind != ORIEL_DATA_ARRAY &&
                          part->type->kind != ORIEL_DATA_RECORD;
        if (!is_element && !part->offset && part->type->bytes == bytes) return true;
    }
    return false;
}

/* A context or a team may come before the buffers. */
size_t oriel_position_of_count(const struct oriel_call *call) {
    const struct oriel_collective *collective = (const void *)call;
    bool has_handle = call->kind == ORIEL_CALL_COLLECTIVE ? !collective->sync
                                                          : !!strstr(call->site.routine, "_ctx_");
    return 2 + has_handle;
}

bool oriel_is_bytewise(const struct oriel_typed_call *typed,
                       const struct oriel_source_call *source) {
    size_t dest = oriel_position_of_count(typed->call) - 2;
    for (size_t i = 0; i < 2; i++)
        if (oriel_source_uses_as_bytes(source, typed->buffers[i].object.name) ||
            (dest + i < source->count &&
             oriel_source_uses_as_bytes(source, source->arguments[dest + i])))
            return true;
    return false;
}
