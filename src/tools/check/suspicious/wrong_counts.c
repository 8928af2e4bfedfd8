#include "tools/check/suspicious/wrong_counts.h"

#include "tools/check/report/report.h"
#include "tools/check/suspicious/source_text.h"
#include "tools/common/runtime.h"

#include <stdlib.h>

/* A buffer of the call, and how the source writes the call's count. */
struct counted {
    const struct oriel_typed_call *typed;
    const struct oriel_typed_buffer *buffer;
    const struct oriel_source_call *source;
    const char *written, *with_definitions; /* empty if the source cannot be read */
    size_t unit, bytes;
};

static const char *advice_for(const struct counted *count) {
    return count->unit == 1 ? "This routine counts bytes. Multiply the number of elements by the "
                              "size of one, or use a typed routine."
                            : "Use the routine for the size of the elements, or a typed routine.";
}

/* Whether the count is "sizeof(name)" or "sizeof name" for the first `length` letters of a name. */
static bool is_size_of(const char *written, const char *name, size_t length) {
    if (strncmp(written, "sizeof", strlen("sizeof")) != 0) return false;
    written += strlen("sizeof");
    bool has_brackets = *written == '(';
    return !strncmp(written + has_brackets, name, length) &&
           !strcmp(written + has_brackets + length, has_brackets ? ")" : "");
}

/* Had that argument been an array, the count would have covered all of it. */
static bool check_size_of_pointer(const struct counted *count) {
    for (size_t i = 0; i < count->source->count; i++) {
        const char *argument = count->source->arguments[i], *data = strstr(argument, ".data()");
        size_t length = data ? (size_t)(data - argument) : strlen(argument);
        if (!is_size_of(count->written, argument, length) ||
            (!data && count->bytes != sizeof(void *)))
            continue;
        oriel_report_suspicious(
            count->typed->call->site, "Give the size of the data that it points to.",
            "the count is %zu, which is the size of the %s `%.*s` and not of its data",
            count->bytes, data ? "container" : "pointer", (int)length, argument);
        return true;
    }
    return false;
}

static bool check_size_of_other_type(const struct counted *count) {
    static const struct {
        const char *written;
        size_t bytes;
    } sizes[] = {{"sizeof(short)", sizeof(short)},
                 {"sizeof(int)", sizeof(int)},
                 {"sizeof(long)", sizeof(long)},
                 {"sizeof(float)", sizeof(float)},
                 {"sizeof(double)", sizeof(double)}};
    const struct oriel_data_type *number = oriel_first_number(count->buffer);
    const char *size = strstr(count->with_definitions, "sizeof");
    if (!number || number->kind == ORIEL_DATA_COMPLEX || !size || strstr(size + 1, "sizeof") ||
        oriel_is_in_record(count->buffer))
        return false;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        if (strncmp(size, sizes[i].written, strlen(sizes[i].written)) != 0 ||
            sizes[i].bytes == number->bytes)
            continue;
        oriel_report_suspicious(count->typed->call->site, "Take the size of the data's own type.",
                                "the count uses %s, but %s `%s` holds %s, of %zu bytes each",
                                sizes[i].written, count->buffer->argument,
                                count->buffer->object.name, number->name, number->bytes);
        return true;
    }
    return false;
}

/* The rest of an array, or what lies between two halos, or one PE's share of it. */
static bool is_usual_length(const struct counted *count, size_t before, size_t total) {
    size_t length = count->typed->count, pes = (size_t)oriel_runtime.job->npes;
    if (length == total - before || length + 2 * before == total) return true;
    return count->written[0] && ((!before && length + 2 == total) || length * pes == total);
}

/* The type of the elements that the count seems to count, or NULL. */
static const struct oriel_data_type *counted_elements(const struct counted *count) {
    const struct oriel_data_path *path = &count->buffer->path;
    for (const struct oriel_data_part *part = path->parts; part < oriel_last_part(path); part++) {
        const struct oriel_data_type *element = oriel_innermost_element(part->type);
        if (element == part->type || element->bytes <= count->unit || part->offset % element->bytes)
            continue;
        /* The bytes of one element may equal the array's length by chance. */
        if (!count->written[0] && count->bytes == element->bytes) continue;
        if (is_usual_length(count, part->offset / element->bytes,
                            part->type->bytes / element->bytes))
            return element;
    }
    return NULL;
}

static bool is_written_as_bytes(const struct counted *count) {
    static const char *const words[] = {"sizeof", "storage_size", "byte"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasestr(count->with_definitions, words[i])) return true;
    return oriel_source_of_callers_has(count->typed->call->site, "sizeof");
}

static bool check_element_count(const struct counted *count) {
    const struct oriel_data_type *element = counted_elements(count);
    if (!element || is_written_as_bytes(count)) return false;
    oriel_report_suspicious(
        count->typed->call->site, advice_for(count),
        "the count, %zu, looks like a number of elements, but the call moves only %zu bytes, and "
        "each element of %s `%s` has %zu",
        count->typed->count, count->bytes, count->buffer->argument, count->buffer->object.name,
        element->bytes);
    return true;
}

static bool check_last_element(const struct counted *count) {
    const struct oriel_typed_object *object = &count->buffer->object;
    const char *end = count->buffer->address + count->bytes;
    struct oriel_data_path path;
    if ((size_t)(end - object->start) >= object->type.bytes) return false;
    oriel_typed_object_path(object, end, &path);
    const struct oriel_data_part *last = oriel_last_part(&path);
    size_t size = last->type->bytes / (last->type->kind == ORIEL_DATA_COMPLEX ? 2 : 1);
    if (!oriel_is_number(last->type) || last->offset % size == 0) return false;
    /* Otherwise the count cannot have been meant as one of elements. */
    size_t room = object->type.bytes - (size_t)(count->buffer->address - object->start);
    if (!count->written[0] || count->typed->count > room / size ||
        oriel_last_part(&count->buffer->path)->offset)
        return false;
    char *name = oriel_element_name(object, end);
    oriel_report_suspicious(
        count->typed->call->site, advice_for(count),
        "the call moves %zu byte%s, so %s ends after %zu of the %zu bytes of %s", count->bytes,
        count->bytes == 1 ? "" : "s", count->buffer->argument, last->offset, last->type->bytes,
        name);
    free(name);
    return true;
}

static bool check_both_buffers(struct counted count, bool (*check)(const struct counted *count)) {
    for (count.buffer = count.typed->buffers; count.buffer < count.typed->buffers + 2;
         count.buffer++)
        if (count.buffer->path.count && check(&count)) return true;
    return false;
}

/* Data may go through a buffer of characters in pieces of any length. */
static bool is_raw(const struct oriel_typed_buffer *buffer) {
    return buffer->path.count && !oriel_is_in_record(buffer) &&
           oriel_last_part(&buffer->path)->type->kind == ORIEL_DATA_OPAQUE;
}

bool oriel_wrong_counts_check(const struct oriel_typed_call *typed) {
    size_t unit = oriel_type_size(typed->type), bytes = oriel_typed_call_bytes(typed);
    bool is_known = typed->dest.path.count || typed->source.path.count;
    if (typed->type != unit || typed->has_gaps || !is_known ||
        oriel_is_whole_object(&typed->dest, bytes) || oriel_is_whole_object(&typed->source, bytes))
        return false;
    struct oriel_source_call source = oriel_source_call_at(typed->call->site);
    size_t position = oriel_position_of_count(typed->call);
    char *defined =
        position < source.count ? oriel_source_with_definitions(&source, position) : NULL;
    struct counted count = {.typed = typed,
                            .source = &source,
                            .written = defined ? source.arguments[position] : "",
                            .with_definitions = defined ? defined : "",
                            .unit = unit,
                            .bytes = bytes};
    bool warned = unit == 1 && check_size_of_pointer(&count);
    if (!warned && !is_raw(&typed->dest) && !is_raw(&typed->source) &&
        !oriel_is_bytewise(typed, &source))
        warned = (unit == 1 && check_both_buffers(count, check_size_of_other_type)) ||
                 check_both_buffers(count, check_element_count) ||
                 check_both_buffers(count, check_last_element);
    free(defined);
    oriel_source_call_free(&source);
    return warned;
}
