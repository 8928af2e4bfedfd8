#include "tools/check/memory/overruns.h"

#include "tools/check/report/report.h"
#include "tools/check/suspicious/source_text.h"

#include <stdlib.h>

static void print_element(FILE *text, const struct oriel_typed_object *object, size_t offset) {
    struct oriel_data_path path;
    oriel_data_path_to(&object->type, offset, &path);
    size_t count = 1;
    while (count < path.count && path.parts[count - 1].type->kind == ORIEL_DATA_ARRAY) count++;
    path.count = count;
    fprintf(text, "`%s", object->name);
    oriel_data_path_print(text, &path);
    fputc('`', text);
}

static bool fits_elements(const struct oriel_typed_object *object, struct oriel_overrun overrun) {
    size_t size = oriel_innermost_element(&object->type)->bytes;
    return object->type.kind == ORIEL_DATA_ARRAY && !object->lacks_bounds &&
           object->type.bytes == overrun.object_size && size && overrun.object_size >= size;
}

static void print_elements(FILE *text, const struct oriel_typed_object *object,
                           struct oriel_overrun overrun) {
    size_t size = oriel_innermost_element(&object->type)->bytes;
    fputs("it reaches ", text);
    print_element(text, object, overrun.first);
    if (overrun.first % size + overrun.length > size) {
        fputs(" to ", text);
        print_element(text, object, overrun.first + overrun.length - 1);
    }
    fprintf(text, ", but the %zu bytes end with ", overrun.object_size);
    print_element(text, object, overrun.object_size / size * size - 1);
}

/* The call would fit exactly if its count of elements were one of bytes. */
static bool print_mixed_units(FILE *text, const struct oriel_typed_object *object,
                              struct oriel_overrun overrun) {
    size_t size = oriel_innermost_element(&object->type)->bytes;
    if (size < 2 || overrun.first || overrun.length != overrun.object_size * size) return false;
    fprintf(text,
            "\n    That is %zu elements, as many as the object has bytes. A typed routine counts "
            "elements%s.",
            overrun.object_size,
            object->handle_bytes ? ", and an allocation counts bytes" : ", not bytes");
    return true;
}

/* Whether a routine that counts elements has an argument such as "n * sizeof(long)" after its
 * buffers. */
static bool has_count_in_bytes(struct oriel_site site) {
    if (strncmp(site.routine, "shmem_", strlen("shmem_")) != 0) return false;
    const char *name = site.routine + strlen("shmem_");
    if (strstr(name, "mem") || strchr(name, '8') || strstr(name, "char")) return false;
    struct oriel_source_call source = oriel_source_call_at(site);
    bool found = false;
    for (size_t i = 2; i < source.count; i++) {
        const char *argument = source.arguments[i];
        found |= (strstr(argument, "*sizeof") ||
                  (strstr(argument, "sizeof(") && strstr(argument, ")*"))) &&
                 !strchr(argument, '/');
    }
    oriel_source_call_free(&source);
    return found;
}

static void print_cause(FILE *text, struct oriel_site site, const struct oriel_typed_object *object,
                        struct oriel_overrun overrun) {
    if (print_mixed_units(text, object, overrun)) return;
    if (has_count_in_bytes(site))
        oriel_advise(
            text,
            "The count is multiplied by a sizeof, but this routine counts elements, not bytes.");
    else if (strstr(site.routine, "alltoall") && !strstr(site.routine, "alltoallv"))
        oriel_advise(text, "nelems is the number of elements for each PE, so each buffer needs "
                           "that many times the number of PEs.");
}

void oriel_report_overrun(struct oriel_site site, const char *argument, const char *name,
                          const struct oriel_typed_object *object, struct oriel_overrun overrun) {
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    if (fits_elements(object, overrun))
        print_elements(text, object, overrun);
    else
        fprintf(text, "it reaches bytes %zu to %zu, but there are only %zu", overrun.first,
                overrun.first + overrun.length - 1, overrun.object_size);
    print_cause(text, site, object, overrun);
    fclose(text);
    oriel_report_at(ORIEL_FINDING_OVERRUN, site, "%s overruns %s: %s", argument, name,
                    report.bytes);
    free(report.bytes);
}
