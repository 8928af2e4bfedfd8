#include "tools/common/symbols/local_variables.h"

#include "base/errors.h"
#include "tools/common/symbols/libdw/dwarf_expression.h"
#include "tools/common/symbols/libdw/files.h"
#include "tools/common/symbols/libdw/type_entries.h"
#include "tools/common/symbols/libdw/units.h"

#include <dwarf.h>
#include <search.h>
#include <string.h>

/* A call, and the function whose frame makes it. */
struct call {
    const void *instruction;
    uint64_t pc;
    Dwarf_Die function;
    bool is_known, exact_scopes;
};

/* An optimizer may merge calls from different scopes, unless it has the flags of oshcc --check. */
static bool has_exact_scopes(Dwarf_Die *function) {
    Dwarf_Attribute attribute;
    Dwarf_Die *unit = dwarf_diecu(function, &(Dwarf_Die){0}, NULL, NULL);
    const char *producer = dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_producer, &attribute));
    return producer && strstr(producer, " -fno-tree-tail-merge");
}

static void look_up(struct call *call, struct oriel_code code) {
    call->pc = --code.offset;
    struct oriel_unit *unit = oriel_unit_at(code);
    call->is_known = unit && oriel_unit_function_at(unit, call->pc, &call->function);
    call->exact_scopes = call->is_known && has_exact_scopes(&call->function);
}

static int compare_calls(const void *left, const void *right) {
    const struct call *a = left, *b = right;
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

/* NULL if the function is unknown. */
static struct call *find_call(const void *instruction) {
    static void *calls;
    struct call key = {.instruction = instruction};
    struct call **known = tfind(&key, &calls, compare_calls), *call = known ? *known : NULL;
    if (!call) {
        call = oriel_allocate(1, sizeof *call);
        *call = key;
        look_up(call, oriel_inspect_code(instruction));
        tsearch(call, &calls, compare_calls);
    }
    return call->is_known ? call : NULL;
}

static struct oriel_dwarf_frame frame_of(struct call *call, const struct oriel_frame_state *state) {
    struct oriel_dwarf_frame frame = {state, call->pc, 0};
    Dwarf_Attribute attribute;
    uint64_t base;
    if (oriel_dwarf_evaluate(
            &frame, dwarf_attr_integrate(&call->function, DW_AT_frame_base, &attribute), &base))
        frame.base = base;
    return frame;
}

/* The bytes of a variable, or of an array's element, or 0 if they are unknown. */
static uint64_t size_of(const struct oriel_dwarf_frame *frame, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type, range;
    uint64_t bytes;
    if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type)) return 0;
    if (!dwarf_aggregate_size(&type, &bytes)) return bytes;
    if (dwarf_peel_type(&type, &type) || dwarf_tag(&type) != DW_TAG_array_type) return 0;
    bytes = size_of(frame, &type);
    for (int end = dwarf_child(&type, &range); !end; end = dwarf_siblingof(&range, &range))
        bytes *= oriel_dwarf_extent(frame, &range, &(int64_t){0});
    return bytes;
}

struct search {
    struct oriel_dwarf_frame frame;
    uintptr_t address;
    struct oriel_local_variable farthest;
    bool any_in_scope;
    uint64_t scope; /* the outermost scope of the variables that are in scope */
};

static bool holds_address(struct search *search, Dwarf_Die *variable) {
    Dwarf_Attribute attribute;
    uint64_t start;
    const struct oriel_frame_state *state = search->frame.state;
    if (oriel_dwarf_evaluate(&search->frame,
                             dwarf_attr_integrate(variable, DW_AT_location, &attribute),
                             &start) != ORIEL_DWARF_ADDRESS ||
        start < state->stack_pointer || start > search->address)
        return false;
    uint64_t bytes = size_of(&search->frame, variable);
    if (search->address - start >= bytes || bytes > state->callers_stack_pointer - start)
        return false;
    if (start + bytes > search->farthest.start + search->farthest.bytes)
        search->farthest = (struct oriel_local_variable){dwarf_diename(variable), start, bytes, 0};
    return true;
}

/* Variables out of scope count too, since the optimizer may have merged a call in their scope with
 * this one. */
static void search_scope(struct search *search, Dwarf_Die *scope, uint64_t id) {
    Dwarf_Die die;
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
            search_scope(search, &die, dwarf_dieoffset(&die));
        } else if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
                   holds_address(search, &die) && dwarf_haspc(scope, search->frame.pc) == 1) {
            if (!search->any_in_scope || id < search->scope) search->scope = id;
            search->any_in_scope = true;
        }
    }
}

static bool find_variable(const struct oriel_frame_state *frame, uintptr_t address,
                          struct oriel_local_variable *variable) {
    struct call *call = find_call(frame->instruction);
    if (!call) return false;
    struct search search = {.frame = frame_of(call, frame), .address = address};
    search_scope(&search, &call->function, 0);
    *variable = search.farthest;
    if (call->exact_scopes) variable->scope = search.scope;
    return search.any_in_scope;
}

bool oriel_local_variable_around(const struct oriel_frame_state *frame, uintptr_t address,
                                 struct oriel_local_variable *variable) {
    oriel_debug_files_lock();
    bool found = find_variable(frame, address, variable);
    oriel_debug_files_unlock();
    return found;
}

bool oriel_scope_has_ended(uint64_t scope, const void *instruction) {
    if (!scope) return false;
    oriel_debug_files_lock();
    struct call *call = find_call(instruction);
    Dwarf_Die die;
    bool ended = call && dwarf_offdie(dwarf_cu_getdwarf(call->function.cu), scope, &die) &&
                 dwarf_haspc(&die, call->pc) == 0;
    oriel_debug_files_unlock();
    return ended;
}

struct listing {
    struct oriel_dwarf_frame frame;
    struct oriel_typed_variable *variables;
    size_t count, room;
};

static void list_variable(struct listing *listing, Dwarf_Die *entry, size_t inlined_calls) {
    Dwarf_Attribute attribute, *location = dwarf_attr_integrate(entry, DW_AT_location, &attribute);
    struct oriel_typed_variable *variable = &listing->variables[listing->count];
    if (!location || listing->count == listing->room ||
        !oriel_read_variable(entry, &listing->frame, variable))
        return;
    uint64_t found;
    enum oriel_dwarf_result result = oriel_dwarf_evaluate(&listing->frame, location, &found);
    if (result == ORIEL_DWARF_ADDRESS) variable->address = (const char *)(uintptr_t)found;
    if (result == ORIEL_DWARF_VALUE) variable->words[0] = found;
    variable->inlined_calls = inlined_calls;
    listing->count += result || oriel_dwarf_read_pieces(&listing->frame, location, variable->words,
                                                        ORIEL_VARIABLE_WORDS);
}

static void list_scope(struct listing *listing, Dwarf_Die *scope, size_t inlined_calls) {
    Dwarf_Die die, inner = {0};
    for (int end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            list_variable(listing, &die, inlined_calls);
        else if ((tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) &&
                 dwarf_haspc(&die, listing->frame.pc) == 1)
            inner = die;
    }
    if (inner.addr)
        list_scope(listing, &inner,
                   inlined_calls + (dwarf_tag(&inner) == DW_TAG_inlined_subroutine));
}

size_t oriel_typed_locals(const struct oriel_frame_state *frame,
                          struct oriel_typed_variable *variables, size_t room) {
    struct listing listing = {.variables = variables, .room = room};
    oriel_debug_files_lock();
    struct call *call = find_call(frame->instruction);
    if (call) {
        listing.frame = frame_of(call, frame);
        list_scope(&listing, &call->function, 0);
    }
    oriel_debug_files_unlock();
    return listing.count;
}
