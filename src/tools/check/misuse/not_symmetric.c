#include "tools/check/misuse/not_symmetric.h"

#include "tools/check/memory/foreign_pointers.h"
#include "tools/check/memory/objects.h"
#include "tools/check/memory/private_buffers.h"
#include "tools/check/report/report.h"
#include "tools/check/suspicious/fortran_copies.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/lines.h"

/* The job ends with this report, so none of these texts is freed. */
struct explanation {
    const char *what;  /* the address is; NULL if that is unknown */
    const char *lines; /* each after a newline */
    bool is_own_buffer;
};

static bool is_from_shmem_ptr(const void *address) {
    for (int id = ORIEL_HEAP; id <= ORIEL_GLOBALS; id++) {
        const struct oriel_segment *segment = &oriel_runtime.segments[id];
        for (int pe = 0; segment->reach && pe < oriel_runtime.job->npes; pe++)
            if (segment->reach[pe] &&
                (uintptr_t)address - (uintptr_t)segment->reach[pe] < segment->size)
                return true;
    }
    return false;
}

static bool points_to_symmetric(const struct oriel_typed_object *variable) {
    return variable->type.kind == ORIEL_DATA_POINTER && !variable->type.is_fortran &&
           oriel_runtime.locate(*(const void *const *)variable->start, 1, ORIEL_READ,
                                &(struct oriel_place){0});
}

static struct explanation explain_variable(const struct oriel_typed_object *variable) {
    if (points_to_symmetric(variable))
        return (struct explanation){
            oriel_format("the address of the pointer `%s`", variable->name),
            "\n    Pass the pointer itself, which points to symmetric memory.", false};
    return (struct explanation){
        oriel_format("in the local variable `%s`", variable->name),
        variable->type.is_fortran
            ? "\n    Give it the SAVE attribute, or put it in a module or a common block."
            : "\n    Declare it static, or allocate it with shmem_malloc.",
        true};
}

static struct explanation explain_block(const struct oriel_malloc_block *block,
                                        const struct oriel_typed_object *object) {
    if (object->lacks_bounds)
        return (struct explanation){
            oriel_format("in the allocated array `%s`", object->name),
            "\n    ALLOCATE gives private memory. Use an array of fixed size with the SAVE "
            "attribute, or the symmetric heap.",
            true};
    return (struct explanation){oriel_format("in %s", oriel_private_block_name(block, object)),
                                "\n    Allocate it with shmem_malloc, or use a static array.",
                                true};
}

static struct explanation explain(struct oriel_site site, const void *address) {
    struct oriel_malloc_block block = {0};
    struct oriel_typed_object object;
    bool is_allocated = oriel_malloc_block_around(address, &block);
    bool is_named = oriel_typed_object_around(address, block.start, block.bytes, &object);
    if (!is_named && oriel_is_fortran_copy(site, address))
        return (struct explanation){oriel_fortran_copy_name, oriel_fortran_copy_advice, false};
    if (is_allocated) return explain_block(&block, &object);
    if (is_named && object.is_local) return explain_variable(&object);
    const char *foreign = oriel_explain_foreign_pointer(address);
    if (foreign) return (struct explanation){oriel_format("%p", address), foreign, false};
    if (is_from_shmem_ptr(address))
        return (struct explanation){"an address in another PE's copy, as shmem_ptr gives it",
                                    "\n    Pass the address of this PE's own copy.", false};
    return (struct explanation){0};
}

/* Either mistake gives the same arguments, so this names both. */
static const char *swap_hint(const struct oriel_bad_address *bad) {
    struct oriel_place place;
    if (!bad->local || !oriel_runtime.locate(bad->local, 1, ORIEL_WRITE, &place)) return "";
    return oriel_format(
        "\n    The other buffer, %s, is symmetric. In a put and in a get, dest "
        "comes first and source second. If they are swapped, exchange them. If not:",
        oriel_argument_name(place));
}

void oriel_explain_not_symmetric(struct oriel_site site, const struct oriel_bad_address *bad) {
    struct explanation found = explain(site, bad->address);
    if (!found.what) return;
    oriel_stack_id stack = oriel_stack_capture(site.caller);
    struct oriel_finding finding = {
        ORIEL_FINDING_MISUSE, site.routine, {{.pe = oriel_runtime.job->pe, .stack = stack}}};
    oriel_report_fatal(&finding, "%s is not symmetric: it is %s\n    at %s%s%s", bad->argument,
                       found.what, oriel_stack_line(stack),
                       found.is_own_buffer ? swap_hint(bad) : "", found.lines);
}
