/* Rewrites entries in the global offset table of each loaded ELF object. */
#include "platform/redirect.h"

#include "platform/code_owner.h"
#include "platform/elf_modules.h"

#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { JUMP_SLOT = R_X86_64_JUMP_SLOT, GLOBAL_DATA = R_X86_64_GLOB_DAT };
#elif defined(__aarch64__)
enum { JUMP_SLOT = R_AARCH64_JUMP_SLOT, GLOBAL_DATA = R_AARCH64_GLOB_DAT };
#else
enum { JUMP_SLOT = -1, GLOBAL_DATA = -1 }; /* matches no relocation */
#endif

struct request {
    const struct oriel_redirection *list;
    bool (*chooses)(const char *module);
    bool within_definer;
    unsigned long long loads_before, loads_now;
    struct oriel_elf_span read_only; /* of the module at hand */
};

static uintptr_t page_of(uintptr_t address) { return address & -(uintptr_t)getpagesize(); }

static void write_slot(struct oriel_elf_span relocated, uintptr_t slot, uintptr_t value) {
    if (*(uintptr_t *)slot == value) return;
    bool read_only = slot >= relocated.start && slot < relocated.end;
    if (read_only && mprotect((void *)page_of(slot), 1, PROT_READ | PROT_WRITE) != 0) return;
    *(uintptr_t *)slot = value;
    if (read_only) mprotect((void *)page_of(slot), 1, PROT_READ);
}

static bool redirect_slot(const struct oriel_elf_slot *slot, void *state) {
    const struct request *request = state;
    int type = (int)slot->relocation_type;
    if (type != JUMP_SLOT && type != GLOBAL_DATA) return false;
    if (!slot->is_import && !request->within_definer) return false;
    for (const struct oriel_redirection *wanted = request->list; wanted->name; wanted++)
        if (slot->symbol[0] == wanted->name[0] && strcmp(slot->symbol, wanted->name) == 0)
            write_slot(request->read_only, slot->address, wanted->replacement);
    return false;
}

static bool redirect_module(const struct oriel_elf_module *module, void *state) {
    struct request *request = state;
    request->loads_now = module->loads;
    if (request->loads_now == request->loads_before) return true;
    request->read_only = oriel_elf_relocated_span(module);
    return oriel_find_elf_slot(module, redirect_slot, request);
}

bool oriel_redirect_all_calls(const struct oriel_redirection *list, unsigned long long *loads) {
    struct request request = {.list = list, .within_definer = true, .loads_before = *loads};
    oriel_find_elf_module(redirect_module, &request);
    *loads = request.loads_now;
    return request.loads_now != request.loads_before;
}

bool oriel_can_redirect(void) { return JUMP_SLOT >= 0; }

static bool redirect_chosen_module(const struct oriel_elf_module *module, void *state) {
    const struct request *request = state;
    return request->chooses(module->path) && redirect_module(module, state);
}

void oriel_redirect_calls_of(const struct oriel_redirection *list,
                             bool (*chooses)(const char *module)) {
    oriel_find_elf_module(redirect_chosen_module,
                          &(struct request){.list = list, .chooses = chooses});
}

static bool is_no_runtime(const char *module) {
    return oriel_module_owner(module) != ORIEL_OWNER_RUNTIME;
}

void oriel_redirect_programs_calls(const struct oriel_redirection *list) {
    oriel_redirect_calls_of(list, is_no_runtime);
}
