#include "tools/check/memory/foreign_pointers.h"

#include "base/errors.h"
#include "base/thread_hooks.h"
#include "tools/check/report/report.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

#include <stdlib.h>

/* Only one point of the stack and of malloc's memory is known. Processes lie much further apart. */
enum { NEARBY_BYTES = 32 << 20 };

enum area { HEAP, GLOBALS, MALLOC, STACK, AREAS };

struct layout {
    struct oriel_span areas[AREAS];
};

struct pointer_copy {
    struct oriel_site site;
    char *name;
    const struct pointer_copy *earlier;
};

static struct layout *layouts; /* by PE */
/* Only a line's first calls are noted, so this list stays short. */
static const struct pointer_copy *_Atomic last_copy;

static struct oriel_span span_of(enum oriel_segment_id id) {
    return (struct oriel_span){(uintptr_t)oriel_runtime.segments[id].base,
                               oriel_runtime.segments[id].size};
}

void oriel_foreign_pointers_start(const struct oriel_call *call) {
    void *block = oriel_allocate(1, 1);
    struct layout own = {{[HEAP] = span_of(ORIEL_HEAP),
                          [GLOBALS] = span_of(ORIEL_GLOBALS),
                          [MALLOC] = {(uintptr_t)block, 1},
                          [STACK] = {(uintptr_t)__builtin_frame_address(0), 1}}};
    free(block);
    if (!layouts) layouts = oriel_allocate((size_t)oriel_runtime.job->npes, sizeof *layouts);
    oriel_runtime.gather(call, oriel_runtime.world, layouts, &own, sizeof own);
}

bool oriel_foreign_pointers_note_copy(struct oriel_site site,
                                      const struct oriel_typed_object *object, const char *address,
                                      size_t bytes) {
    struct oriel_data_path path;
    oriel_typed_object_path(object, address, &path);
    for (size_t i = 0; i < path.count; i++) {
        const struct oriel_data_part *part = &path.parts[i];
        if (part->offset || !part->type->holds_pointer) continue;
        size_t first = oriel_first_pointer_in(part->type);
        if (first >= bytes) return false;
        struct pointer_copy *copy = oriel_allocate(1, sizeof *copy);
        *copy = (struct pointer_copy){site, oriel_element_name(object, address + first), NULL};
        while (!atomic_compare_exchange_weak(&last_copy, &copy->earlier, copy)) continue;
        return true;
    }
    return false;
}

static uintptr_t distance_to(struct oriel_span span, uintptr_t address) {
    if (address < span.start) return span.start - address;
    return address - span.start < span.bytes ? 0 : address - span.start - span.bytes + 1;
}

static uintptr_t distance_to_pe(int pe, uintptr_t address) {
    uintptr_t nearest = UINTPTR_MAX;
    for (enum area area = 0; area < AREAS; area++) {
        uintptr_t distance = distance_to(layouts[pe].areas[area], address);
        if (distance < nearest) nearest = distance;
    }
    return nearest;
}

/* -1 for an address that is near no other PE's memory, or that may be a stray one of this PE's. */
static int owner_of(uintptr_t address) {
    int own = oriel_runtime.job->pe, owner = own;
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++)
        if (distance_to_pe(pe, address) < distance_to_pe(owner, address)) owner = pe;
    return distance_to_pe(owner, address) <= NEARBY_BYTES &&
                   distance_to_pe(own, address) > NEARBY_BYTES
               ? owner
               : -1;
}

char *oriel_explain_foreign_pointer(const void *address) {
    int owner = layouts ? owner_of((uintptr_t)address) : -1;
    if (owner < 0) return NULL;
    const struct oriel_span *areas = layouts[owner].areas;
    bool is_symmetric = !distance_to(areas[HEAP], (uintptr_t)address) ||
                        !distance_to(areas[GLOBALS], (uintptr_t)address);
    struct oriel_report report;
    FILE *text = oriel_report_begin(&report);
    fprintf(text,
            "\n    That is an address in PE %d's %s memory. A pointer is valid only on the PE "
            "that made it.",
            owner, is_symmetric ? "symmetric" : "private");
    const struct pointer_copy *copy = last_copy;
    if (copy) {
        char *line = oriel_line_of(copy->site.caller);
        fprintf(text, "\n    %s at %s copies %s, which holds a pointer.", copy->site.routine, line,
                copy->name);
        free(line);
    }
    fputs("\n    Keep the data in a symmetric array, and send an index into it in place of the "
          "pointer.",
          text);
    fclose(text);
    return report.bytes;
}
