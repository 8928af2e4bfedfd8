#include "platform/code_owner.h"

const char *oriel_executable_path(void) { return ""; }

enum oriel_code_owner oriel_module_owner(const char *module) {
    (void)module;
    return ORIEL_OWNER_USERS_LIBRARY;
}
