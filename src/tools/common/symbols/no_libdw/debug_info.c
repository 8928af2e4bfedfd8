#include "tools/common/symbols/debug_info.h"
#include "platform/code_owner.h"
#include "tools/common/symbols/typed_variables.h"

bool oriel_libdw_is_missing(void) { return oriel_executable_path()[0]; }

void oriel_debug_info_notify(void (*is_reading)(bool reading)) { (void)is_reading; }

struct oriel_variable *oriel_global_variables(size_t *count) {
    *count = 0;
    return NULL;
}

const char *oriel_function_symbol(struct oriel_code instruction) {
    (void)instruction;
    return NULL;
}

struct oriel_source_place *oriel_source_places(struct oriel_code instruction, size_t *count) {
    (void)instruction;
    *count = 0;
    return NULL;
}

bool oriel_local_variable_around(const struct oriel_frame_state *frame, uintptr_t address,
                                 struct oriel_local_variable *variable) {
    (void)frame;
    (void)address;
    (void)variable;
    return false;
}

bool oriel_scope_has_ended(uint64_t scope, const void *instruction) {
    (void)scope;
    (void)instruction;
    return false;
}

size_t oriel_typed_locals(const struct oriel_frame_state *frame,
                          struct oriel_typed_variable *variables, size_t room) {
    (void)frame;
    (void)variables;
    (void)room;
    return 0;
}

const struct oriel_typed_variable *oriel_typed_globals(size_t *count) {
    *count = 0;
    return NULL;
}

const struct oriel_data_type *oriel_pointed_to(const struct oriel_data_type *pointer) {
    (void)pointer;
    return NULL;
}
