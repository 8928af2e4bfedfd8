#include "tools/common/symbols/local_variables.h"

#include "tools/common/symbols/inspect.h"
#include "tools/common/symbols/linux/dwarf_expression.h"

#include <fcntl.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct oriel_libdw *const dw = &oriel_libdw;
static bool loaded;

bool oriel_local_variables_load(void) { return loaded = loaded || oriel_libdw_load(); }

/* NULL if the file has no debug information. Files stay open. */
static Dwarf *open_module(const char *path) {
    static struct module {
        struct module *next;
        Dwarf *dwarf;
        char path[];
    } * modules;
    for (const struct module *module = modules; module; module = module->next)
        if (!strcmp(module->path, path)) return module->dwarf;
    size_t path_bytes = strlen(path) + 1;
    struct module *module = malloc(sizeof *module + path_bytes);
    if (!module) return NULL;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    *module = (struct module){modules, descriptor < 0 ? NULL : dw->begin(descriptor, DWARF_C_READ)};
    if (descriptor >= 0 && !module->dwarf) close(descriptor);
    memcpy(module->path, path, path_bytes);
    modules = module;
    return module->dwarf;
}

/* A call, and the function whose frame makes it. */
struct call {
    const void *instruction;
    Dwarf *dwarf; /* NULL if the function is unknown */
    uint64_t pc;
    Dwarf_Die function;
    bool exact_scopes;
};

/* Lambdas, parallel regions and Fortran's internal procedures lie inside other entries. */
static bool find_function(Dwarf_Die *parent, struct call *call) {
    Dwarf_Die die;
    for (int end = dw->child(parent, &die); !end; end = dw->siblingof(&die, &die)) {
        if (dw->tag(&die) == DW_TAG_subprogram && dw->haspc(&die, call->pc) == 1) {
            call->function = die;
            return true;
        }
        if (find_function(&die, call)) return true;
    }
    return false;
}

/* An optimizer may merge calls from different scopes, unless it has the flags of oshcc --check. */
static bool has_exact_scopes(Dwarf_Die *unit) {
    Dwarf_Attribute attribute;
    const char *producer = dw->formstring(dw->attr_integrate(unit, DW_AT_producer, &attribute));
    return producer && strstr(producer, " -fno-tree-tail-merge");
}

static void look_up(struct call *call) {
    struct oriel_code code = oriel_inspect_code(call->instruction);
    Dwarf *dwarf = open_module(code.module);
    call->pc = code.offset - 1;
    Dwarf_Die die;
    for (Dwarf_CU *unit = NULL;
         dwarf && !dw->get_units(dwarf, unit, &unit, NULL, NULL, &die, NULL);) {
        if (dw->haspc(&die, call->pc) != 1 || !find_function(&die, call)) continue;
        call->dwarf = dwarf;
        call->exact_scopes = has_exact_scopes(&die);
        return;
    }
}

static int compare_calls(const void *left, const void *right) {
    const struct call *a = left, *b = right;
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

static struct call *find_call(const void *instruction) {
    static void *calls;
    struct call key = {.instruction = instruction};
    struct call **known = tfind(&key, &calls, compare_calls), *call = known ? *known : NULL;
    if (!call && loaded && (call = malloc(sizeof *call))) {
        look_up(&key);
        *call = key;
        tsearch(call, &calls, compare_calls);
    }
    return call && call->dwarf ? call : NULL;
}

/* A bound is a constant, an expression, or a variable that the compiler has added. */
static bool read_bound(const struct oriel_dwarf_frame *frame, Dwarf_Die *range, unsigned name,
                       uint64_t *bound) {
    Dwarf_Attribute attribute;
    Dwarf_Die variable;
    if (!dw->attr_integrate(range, name, &attribute)) return false;
    if (!dw->formudata(&attribute, bound)) return true;
    if (!dw->formref_die(&attribute, &variable))
        return oriel_dwarf_evaluate(frame, &attribute, bound);
    enum oriel_dwarf_result result = oriel_dwarf_evaluate(
        frame, dw->attr_integrate(&variable, DW_AT_location, &attribute), bound);
    return result == ORIEL_DWARF_ADDRESS ? oriel_dwarf_dereference(frame, bound) : result;
}

static uint64_t count_elements(const struct oriel_dwarf_frame *frame, Dwarf_Die *range) {
    Dwarf_Attribute attribute;
    uint64_t bound;
    if (read_bound(frame, range, DW_AT_count, &bound)) return bound;
    if (dw->attr_integrate(range, DW_AT_lower_bound, &attribute)) return 0;
    return read_bound(frame, range, DW_AT_upper_bound, &bound) ? bound + 1 : 0;
}

/* Of a variable, or of an array's element. 0 if unknown. */
static uint64_t size_of(const struct oriel_dwarf_frame *frame, Dwarf_Die *die) {
    Dwarf_Attribute attribute;
    Dwarf_Die type, range;
    uint64_t bytes;
    if (!dw->formref_die(dw->attr_integrate(die, DW_AT_type, &attribute), &type)) return 0;
    if (!dw->aggregate_size(&type, &bytes)) return bytes;
    if (dw->peel_type(&type, &type) || dw->tag(&type) != DW_TAG_array_type) return 0;
    bytes = size_of(frame, &type);
    for (int end = dw->child(&type, &range); !end; end = dw->siblingof(&range, &range))
        bytes *= count_elements(frame, &range);
    return bytes;
}

struct search {
    struct oriel_dwarf_frame frame;
    uintptr_t address;
    struct oriel_local_variable farthest;
    bool any_in_scope;
    uint64_t scope; /* the outermost of those that are */
};

static bool holds_address(struct search *search, Dwarf_Die *variable) {
    Dwarf_Attribute attribute;
    uint64_t start;
    const struct oriel_frame_state *state = search->frame.state;
    if (oriel_dwarf_evaluate(&search->frame,
                             dw->attr_integrate(variable, DW_AT_location, &attribute),
                             &start) != ORIEL_DWARF_ADDRESS ||
        start < state->stack_pointer || start > search->address)
        return false;
    uint64_t bytes = size_of(&search->frame, variable);
    if (search->address - start >= bytes || bytes > state->callers_stack_pointer - start)
        return false;
    if (start + bytes > search->farthest.start + search->farthest.bytes)
        search->farthest = (struct oriel_local_variable){dw->diename(variable), start, bytes, 0};
    return true;
}

/* Variables out of scope count too: the call may stand for one from their scope as well. */
static void search_scope(struct search *search, Dwarf_Die *scope, uint64_t id) {
    Dwarf_Die die;
    for (int end = dw->child(scope, &die); !end; end = dw->siblingof(&die, &die)) {
        int tag = dw->tag(&die);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine) {
            search_scope(search, &die, dw->dieoffset(&die));
        } else if ((tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) &&
                   holds_address(search, &die) && dw->haspc(scope, search->frame.pc) == 1) {
            if (!search->any_in_scope || id < search->scope) search->scope = id;
            search->any_in_scope = true;
        }
    }
}

bool oriel_local_variable_around(const struct oriel_frame_state *frame, uintptr_t address,
                                 struct oriel_local_variable *variable) {
    struct call *call = find_call(frame->instruction);
    if (!call) return false;
    struct search search = {.frame = {frame, call->pc, 0}, .address = address};
    Dwarf_Attribute attribute;
    uint64_t base;
    if (oriel_dwarf_evaluate(&search.frame,
                             dw->attr_integrate(&call->function, DW_AT_frame_base, &attribute),
                             &base))
        search.frame.base = base;
    search_scope(&search, &call->function, 0);
    *variable = search.farthest;
    if (call->exact_scopes) variable->scope = search.scope;
    return search.any_in_scope;
}

bool oriel_scope_has_ended(uint64_t scope, const void *instruction) {
    struct call *call = scope ? find_call(instruction) : NULL;
    Dwarf_Die die;
    return call && dw->offdie(call->dwarf, scope, &die) && dw->haspc(&die, call->pc) == 0;
}
