#include "tools/check/suspicious/wrong_types.h"

#include "tools/check/memory/objects.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <shmem.h>
#include <stdlib.h>

enum { REMEMBERED_USES = 32, INTEGER_KINDS = ORIEL_SIGNED | ORIEL_UNSIGNED };

/* Signs do not count, and a complex number is two reals. */
static oriel_type plain_type(oriel_type type) {
    oriel_type size = (oriel_type)oriel_type_size(type);
    if (type & INTEGER_KINDS) return ORIEL_SIGNED | size;
    return ORIEL_REAL | (type & ORIEL_COMPLEX ? size / 2 : size);
}

static oriel_type plain_type_of(const struct oriel_data_type *number) {
    oriel_type kind = number->kind == ORIEL_DATA_INTEGER   ? ORIEL_SIGNED
                      : number->kind == ORIEL_DATA_COMPLEX ? ORIEL_COMPLEX
                                                           : ORIEL_REAL;
    return plain_type(kind | (oriel_type)number->bytes);
}

static const char *plural_of(oriel_type type) {
    return type & INTEGER_KINDS ? "integers" : type & ORIEL_COMPLEX ? "complex numbers" : "reals";
}

/* Unsigned words are the usual way to carry the bits of other data. */
static bool names_unsigned_type(const char *name) {
    return strstr(name, "uint") || strstr(name, "ulong") || strstr(name, "unsigned");
}

/* There is no wait for reals, but one for integers can tell that a real has changed. */
static bool waits_for_change(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_CONDITION &&
           ((const struct oriel_condition *)call)->cmp == SHMEM_CMP_NE;
}

/* A routine of any type moves records, and numbers of its own size, unchanged. */
static bool copies_faithfully(const struct oriel_typed_call *typed,
                              const struct oriel_typed_buffer *buffer) {
    const struct oriel_typed_buffer *other = buffer == &typed->dest ? &typed->source : &typed->dest;
    const struct oriel_data_type *number = oriel_first_number(buffer);
    const struct oriel_data_type *other_number = oriel_first_number(other);
    size_t bytes = oriel_typed_call_bytes(typed);
    bool same_size = number->bytes == oriel_type_size(typed->type);
    if (typed->computes) return same_size && waits_for_change(typed->call);
    if (same_size && names_unsigned_type(typed->call->site.routine)) return true;
    for (size_t i = 0; i < buffer->path.count; i++) {
        const struct oriel_data_part *part = &buffer->path.parts[i];
        if (part->type->kind == ORIEL_DATA_RECORD && !part->offset && part->type->bytes &&
            bytes % part->type->bytes == 0)
            return true;
    }
    /* An integer compare-and-swap is the usual way to update a real atomically. */
    if (typed->call->kind == ORIEL_CALL_ATOMIC) return same_size;
    if (!other->address) return false;
    if (other_number && plain_type_of(other_number) != plain_type_of(number)) return false;
    return same_size || oriel_is_whole_object(buffer, bytes) || oriel_is_whole_object(other, bytes);
}

static bool check_declared_type(const struct oriel_typed_call *typed,
                                const struct oriel_typed_buffer *buffer) {
    const struct oriel_data_type *number = oriel_first_number(buffer);
    if (!number || plain_type_of(number) == plain_type(typed->type) ||
        copies_faithfully(typed, buffer))
        return false;
    char *name = oriel_element_name(&buffer->object, buffer->address);
    oriel_report_suspicious(
        typed->call->site,
        "Use the routine for the data's type, or declare the data with the routine's type.",
        "%s is %s, of type %s, but this routine takes %zu-byte %s", buffer->argument, name,
        number->name, oriel_type_size(typed->type), plural_of(typed->type));
    free(name);
    return true;
}

/* 0 unless the object is a number, or an array of them. */
static size_t count_numbers(const struct oriel_typed_buffer *buffer) {
    const struct oriel_data_type *number = oriel_first_number(buffer);
    return number && !oriel_is_in_record(buffer) ? buffer->object.type.bytes / number->bytes : 0;
}

static bool holds_bits_of(const struct oriel_data_type *word,
                          const struct oriel_data_type *number) {
    return word->bytes == number->bytes && names_unsigned_type(word->name);
}

/* Packing numbers into a buffer of another type is common, so the two must be alike otherwise. */
static bool check_untyped_copy(const struct oriel_typed_call *typed) {
    size_t count = count_numbers(&typed->dest);
    if (!count || count != count_numbers(&typed->source)) return false;
    const struct oriel_data_type *to = oriel_first_number(&typed->dest);
    const struct oriel_data_type *from = oriel_first_number(&typed->source);
    if (plain_type_of(to) == plain_type_of(from) || holds_bits_of(to, from) ||
        holds_bits_of(from, to))
        return false;
    struct oriel_source_call source = oriel_source_call_at(typed->call->site);
    bool is_bytewise = oriel_is_bytewise(typed, &source);
    oriel_source_call_free(&source);
    if (is_bytewise) return false;
    oriel_report_suspicious(typed->call->site,
                            "The call copies bytes and converts nothing. Give both the same type.",
                            "dest `%s` holds %s, but source `%s` holds %s", typed->dest.object.name,
                            to->name, typed->source.object.name, from->name);
    return true;
}

/* A put or a get on symmetric memory whose declared type is unknown. */
struct use {
    const char *start;
    size_t bytes;
    oriel_type type;
    uint64_t phase;
    bool is_put;
    struct oriel_site site;
};

/* A scratch block may hold another type in each phase. But what is put there in one phase is still
 * there for a get in the next. */
static bool contradicts(const struct use *get, const struct use *put) {
    return put->is_put && !get->is_put && get->phase - put->phase <= 1 &&
           get->start < put->start + put->bytes && put->start < get->start + get->bytes &&
           plain_type(put->type) != plain_type(get->type);
}

static void report_other_use(struct oriel_place place, const struct use *get,
                             const struct use *put) {
    char *name = oriel_argument_name(place), *line = oriel_line_of(put->site.caller);
    oriel_report_suspicious(
        get->site, "Use routines of one type for the same data.",
        "this routine reads %zu-byte %s from %s, but %s at %s wrote %zu-byte %s there",
        oriel_type_size(get->type), plural_of(get->type), name, put->site.routine, line,
        oriel_type_size(put->type), plural_of(put->type));
    free(name);
    free(line);
}

/* Takes the type from the way in which the memory has been used. */
static bool check_earlier_uses(const struct oriel_typed_call *typed, uint64_t phase) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static struct use uses[REMEMBERED_USES];
    static size_t count;
    const struct oriel_transfer *transfer = (const void *)typed->call;
    bool is_put = transfer->direction == ORIEL_PUT;
    const struct oriel_typed_buffer *remote = is_put ? &typed->dest : &typed->source;
    if (remote->object.name[0] || typed->has_gaps || names_unsigned_type(typed->call->site.routine))
        return false;
    struct use put = {0},
               use = {remote->address,  oriel_typed_call_bytes(typed), typed->type, phase, is_put,
                      typed->call->site};
    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < count && i < REMEMBERED_USES; i++)
        if (contradicts(&use, &uses[i])) put = uses[i];
    uses[count++ % REMEMBERED_USES] = use;
    pthread_mutex_unlock(&mutex);
    if (put.start) report_other_use(transfer->target.place, &use, &put);
    return put.start;
}

bool oriel_wrong_types_check(const struct oriel_typed_call *typed, uint64_t phase) {
    if (!oriel_routine_has_type(typed)) return check_untyped_copy(typed);
    return check_declared_type(typed, &typed->dest) || check_declared_type(typed, &typed->source) ||
           (typed->call->kind == ORIEL_CALL_TRANSFER && check_earlier_uses(typed, phase));
}
