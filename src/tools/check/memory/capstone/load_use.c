/* Follows the loaded value through registers and stack slots. Whatever is not understood ends the
 * search with no finding. */
#include "tools/check/memory/load_use.h"

#include "base/errors.h"
#include "base/hash.h"
#include "base/parse.h"
#include "tools/check/memory/capstone/instructions.h"

#include <stdlib.h>
#include <string.h>

enum { CALL_BYTES = 5, MOST_STEPS = 64, MOST_HOLDERS = 16, VERDICT_BITS = 10 };

enum verdict { UNDECIDED, USED, NOT_SEEN_USED };

/* The registers and stack slots that hold the loaded value. */
struct holders {
    struct oriel_operand places[MOST_HOLDERS];
    size_t count;
};

static bool is_same(const struct oriel_operand *a, const struct oriel_operand *b) {
    return a->type == b->type && a->base == b->base && a->index == b->index &&
           a->number == b->number;
}

static struct oriel_operand *find_holder(struct holders *holders,
                                         const struct oriel_operand *place) {
    for (size_t i = 0; i < holders->count; i++)
        if (is_same(&holders->places[i], place)) return &holders->places[i];
    return NULL;
}

static bool register_holds(struct holders *holders, x86_reg name) {
    return find_holder(holders, &(struct oriel_operand){.type = X86_OP_REG, .base = name});
}

static void set_holder(struct holders *holders, const struct oriel_operand *place, bool holds) {
    struct oriel_operand *known = find_holder(holders, place);
    if (known && !holds) *known = holders->places[--holders->count];
    if (!known && holds && holders->count < MOST_HOLDERS)
        holders->places[holders->count++] = *place;
}

static bool is_in_address(struct holders *holders, const struct oriel_instruction *step) {
    for (const struct oriel_operand *each = step->operands;
         each < step->operands + step->operand_count; each++)
        if (each->type == X86_OP_MEM &&
            (register_holds(holders, each->base) || register_holds(holders, each->index)))
            return true;
    return false;
}

static bool is_stack_slot(const struct oriel_operand *operand) {
    return operand->type == X86_OP_MEM && !operand->index &&
           (operand->base == X86_REG_RSP || (operand->base == X86_REG_RBP && operand->number < 0));
}

static bool is_hook(const char *callee) { return !strncmp(callee, "__tsan_", strlen("__tsan_")); }

static bool survives_calls(const struct oriel_operand *place) {
    return place->type != X86_OP_REG || place->base == X86_REG_RBX || place->base == X86_REG_RBP ||
           (place->base >= X86_REG_R12 && place->base <= X86_REG_R15);
}

static enum verdict follow_call(struct holders *holders, const char *callee) {
    static const x86_reg arguments[] = {X86_REG_RSI, X86_REG_RDX,  X86_REG_RCX, X86_REG_R8,
                                        X86_REG_R9,  X86_REG_ZMM0, X86_REG_ZMM1};
    /* std::ostream's operator<< for numbers, and what that calls if it is inlined. */
    static const char *const streams[] = {"_ZNSolsE", "_ZNSo9_M_insertI", NULL};
    bool prints = strstr(callee, "printf") || oriel_has_any_prefix(callee, streams);
    for (size_t i = 0; prints && i < sizeof arguments / sizeof *arguments; i++)
        if (register_holds(holders, arguments[i])) return USED;
    if (!is_hook(callee)) return NOT_SEEN_USED;
    for (size_t i = holders->count; i--;)
        if (!survives_calls(&holders->places[i]))
            holders->places[i] = holders->places[--holders->count];
    return UNDECIDED;
}

/* Shifts and ORs count for nothing, since they also pack a struct's members into a register. */
static enum verdict follow(struct holders *holders, const struct oriel_instruction *step,
                           bool loads) {
    static const char *const ignored[] = {"nop", "cdqe", "cwde", NULL};
    static const char *const copies[] = {"mov", "vmov", NULL};
    static const char *const converts[] = {"cvt", "vcvt", "lea", "sqrt", NULL};
    static const char *const packs[] = {"or", "sh", "sa", "pxor", "vpxor", "vxor", NULL};
    static const char *const computes[] = {"add",  "sub",  "imul", "muls",  "divs",   "and",
                                           "xor",  "neg",  "inc",  "dec",   "cmp",    "test",
                                           "min",  "max",  "comi", "ucomi", "vadd",   "vsub",
                                           "vmul", "vdiv", "vfm",  "vcomi", "vucomi", NULL};
    const char *mnemonic = step->mnemonic;
    if (oriel_has_any_prefix(mnemonic, ignored)) return UNDECIDED;
    if (step->callee) return follow_call(holders, step->callee);
    if (!step->operand_count) return NOT_SEEN_USED;
    if (is_in_address(holders, step)) return USED;
    const struct oriel_operand *dest = step->operands, *source = dest + step->operand_count - 1;
    bool from_value = loads || find_holder(holders, source);
    bool clears = strstr(mnemonic, "xor") && is_same(source, dest);
    if (oriel_has_any_prefix(mnemonic, copies)) {
        set_holder(holders, dest, from_value && (dest->type == X86_OP_REG || is_stack_slot(dest)));
    } else if (clears || oriel_has_any_prefix(mnemonic, packs)) {
        set_holder(holders, dest, false);
    } else if (oriel_has_any_prefix(mnemonic, converts)) {
        if (from_value) return USED;
        set_holder(holders, dest, false);
    } else if (oriel_has_any_prefix(mnemonic, computes)) {
        /* With three operands, the first is only written. */
        const struct oriel_operand *other_source = step->operand_count > 2 ? dest + 1 : dest;
        if (from_value || find_holder(holders, other_source)) return USED;
        set_holder(holders, dest, false);
    } else {
        return NOT_SEEN_USED;
    }
    return UNDECIDED;
}

/* The operand by which the instruction reads through a pointer, or NULL. */
static const struct oriel_operand *indirect_source(const struct oriel_instruction *step) {
    if (oriel_has_any_prefix(step->mnemonic, (const char *[]){"lea", "nop", NULL})) return NULL;
    bool reads_first = step->operand_count == 1 ||
                       oriel_has_any_prefix(step->mnemonic, (const char *[]){"cmp", "test", NULL});
    for (size_t i = !reads_first; i < step->operand_count; i++) {
        const struct oriel_operand *operand = &step->operands[i];
        bool by_pointer =
            operand->base && operand->base != X86_REG_RIP && operand->base != X86_REG_RSP;
        if (operand->type == X86_OP_MEM && (by_pointer || operand->index)) return operand;
    }
    return NULL;
}

/* The load comes before the next call or branch. %rbp is its base if it is no frame pointer. */
static const struct oriel_instruction *find_load(const struct oriel_instruction *step,
                                                 const struct oriel_instruction *end) {
    const struct oriel_instruction *by_rbp = NULL;
    for (; step < end && !step->callee && !step->jumps; step++) {
        const struct oriel_operand *source = indirect_source(step);
        if (source && !is_stack_slot(source)) return step;
        if (source && !by_rbp) by_rbp = step;
    }
    return by_rbp;
}

static bool calls_scalar_hook(const struct oriel_instruction *step) {
    static const char *const hooks[] = {"__tsan_read1", "__tsan_read2", "__tsan_read4",
                                        "__tsan_read8"};
    for (size_t i = 0; step->callee && i < sizeof hooks / sizeof *hooks; i++)
        if (!strcmp(step->callee, hooks[i])) return true;
    return false;
}

static enum verdict judge(const struct oriel_instruction *steps, size_t count) {
    if (!count || !calls_scalar_hook(steps)) return NOT_SEEN_USED;
    const struct oriel_instruction *end = steps + count, *load = find_load(steps + 1, end);
    struct holders holders = {0};
    enum verdict verdict = UNDECIDED;
    for (const struct oriel_instruction *step = load; step && step < end && !verdict; step++)
        verdict = follow(&holders, step, step == load);
    return verdict;
}

bool oriel_load_is_used(const void *caller) {
    static _Atomic uintptr_t verdicts[1 << VERDICT_BITS]; /* the address, and then a bit */
    _Atomic uintptr_t *slot = &verdicts[oriel_hash_word((uintptr_t)caller, VERDICT_BITS)];
    uintptr_t known = *slot;
    if (known / 2 == (uintptr_t)caller) return known % 2;
    struct oriel_instruction *steps = oriel_allocate(MOST_STEPS, sizeof *steps);
    size_t count = oriel_decode((const char *)caller - CALL_BYTES, is_hook, steps, MOST_STEPS);
    bool used = judge(steps, count) == USED;
    free(steps);
    *slot = (uintptr_t)caller * 2 + used;
    return used;
}
