#include "tools/common/symbols/local_variables.h"

bool oriel_local_variables_load(void) { return true; }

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
