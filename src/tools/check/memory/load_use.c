#include "tools/check/memory/load_use.h"

#include "base/hash.h"
#include "base/parse.h"
#include "tools/common/symbols/lines.h"

#include <stdio.h>
#include <stdlib.h>

enum { CALL_BYTES = 5, CODE_BYTES = 400, MOST_STEPS = 64 };
enum { MOST_HOLDERS = 16, NAME_BYTES = 32, VERDICT_BITS = 10 };

enum verdict { UNDECIDED, USED, NOT_SEEN_USED };

/* In AT&T syntax. A lone operand is both. */
struct instruction {
    char mnemonic[NAME_BYTES], source[NAME_BYTES], dest[NAME_BYTES];
    const char *text;
};

/* The registers and stack slots that hold the loaded value. */
struct holders {
    char names[MOST_HOLDERS][NAME_BYTES];
    size_t count;
};

/* Gives all widths of a register one name: %eax and %al become %a, and %r12d becomes %r12. */
static void copy_operand(char name[NAME_BYTES], const char *operand, size_t length) {
    bool is_register = operand[0] == '%' && !memchr(operand, ':', length);
    size_t digits = strcspn(operand, "0123456789");
    if (is_register && digits < length) {
        length = digits + strspn(operand + digits, "0123456789");
    } else if (is_register) {
        const char *letters = operand + 1 + (operand[1] == 'e' || operand[1] == 'r');
        snprintf(name, NAME_BYTES, "%%%.*s", strchr("xlh", letters[1]) ? 1 : 2, letters);
        return;
    }
    snprintf(name, NAME_BYTES, "%.*s", (int)length, operand);
}

/* As "    11a9:<tab>add    0x4(%rbx,%rax,4),%r12d". */
static bool parse(const char *line, struct instruction *instruction) {
    const char *text = strstr(line, ":\t");
    if (!text) return false;
    text += strlen(":\t");
    if (strstr(text, "addr32 ") == text) text += strlen("addr32 "); /* the linker's padding */
    instruction->text = text;
    size_t length = strcspn(text, " ");
    snprintf(instruction->mnemonic, NAME_BYTES, "%.*s", (int)length, text);
    const char *operands = text + length + strspn(text + length, " ");
    const char *end = operands + strcspn(operands, " "), *first = operands, *last = operands;
    bool in_brackets = false;
    for (const char *at = operands; at < end; at++) {
        if (*at == '(' || *at == ')') in_brackets = *at == '(';
        if (*at != ',' || in_brackets) continue;
        first = last;
        last = at + 1;
    }
    copy_operand(instruction->source, first, (size_t)((last > first ? last - 1 : end) - first));
    copy_operand(instruction->dest, last, (size_t)(end - last));
    return true;
}

static char *find_holder(struct holders *holders, const char *name) {
    for (size_t i = 0; i < holders->count; i++)
        if (!strcmp(holders->names[i], name)) return holders->names[i];
    return NULL;
}

static void set_holder(struct holders *holders, const char *name, bool holds) {
    char *known = find_holder(holders, name);
    if (known && !holds) memmove(known, holders->names[--holders->count], NAME_BYTES);
    if (!known && holds && holders->count < MOST_HOLDERS)
        snprintf(holders->names[holders->count++], NAME_BYTES, "%s", name);
}

static bool is_in_address(struct holders *holders, const char *operand) {
    char name[NAME_BYTES];
    for (const char *at = strchr(operand, '('); at && (at = strchr(at + 1, '%'));) {
        copy_operand(name, at, strcspn(at, ",)"));
        if (find_holder(holders, name)) return true;
    }
    return false;
}

static bool is_stack_slot(const char *operand) {
    return strstr(operand, "(%rsp)") || (operand[0] == '-' && strstr(operand, "(%rbp)"));
}

static enum verdict follow_call(struct holders *holders, const char *text) {
    static const char *const arguments[] = {"%si", "%d", "%c", "%r8", "%r9", "%xmm0", "%xmm1"};
    static const char *const preserved[] = {"%b", "%r12", "%r13", "%r14", "%r15", NULL};
    bool prints = strstr(text, "printf") || strstr(text, "<_ZNSolsE");
    for (size_t i = 0; prints && i < sizeof arguments / sizeof *arguments; i++)
        if (find_holder(holders, arguments[i])) return USED;
    if (!strstr(text, "<__tsan_")) return NOT_SEEN_USED;
    for (size_t i = holders->count; i--;)
        if (holders->names[i][0] == '%' && !oriel_has_any_prefix(holders->names[i], preserved))
            set_holder(holders, holders->names[i], false);
    return UNDECIDED;
}

/* Shifts and ORs count for nothing, since they also pack a struct's members into a register. */
static enum verdict follow(struct holders *holders, const struct instruction *step, bool loads) {
    static const char *const copies[] = {"mov", "vmov", NULL};
    static const char *const converts[] = {"cvt", "vcvt", "lea", "sqrt", NULL};
    static const char *const packs[] = {"or", "sh", "sa", "pxor", "vpxor", "vxor", NULL};
    static const char *const computes[] = {
        "add",  "sub", "imul", "muls", "divs",  "and",  "xor",  "neg",  "inc",  "dec", "cmp",
        "test", "min", "max",  "comi", "ucomi", "vadd", "vsub", "vmul", "vdiv", "vfm", NULL};
    const char *mnemonic = step->mnemonic;
    if (oriel_has_any_prefix(mnemonic, (const char *[]){"nop", "cltq", "cwtl", NULL}))
        return UNDECIDED;
    if (!strncmp(mnemonic, "call", strlen("call"))) return follow_call(holders, step->text);
    if (is_in_address(holders, step->source) || is_in_address(holders, step->dest)) return USED;
    bool from_value = loads || find_holder(holders, step->source);
    bool clears = strstr(mnemonic, "xor") && !strcmp(step->source, step->dest);
    if (oriel_has_any_prefix(mnemonic, copies)) {
        set_holder(holders, step->dest,
                   from_value && (step->dest[0] == '%' || is_stack_slot(step->dest)));
    } else if (clears || oriel_has_any_prefix(mnemonic, packs)) {
        set_holder(holders, step->dest, false);
    } else if (oriel_has_any_prefix(mnemonic, converts) || strstr(step->text, "imul   $")) {
        if (from_value) return USED;
        set_holder(holders, step->dest, false);
    } else if (oriel_has_any_prefix(mnemonic, computes)) {
        if (from_value || find_holder(holders, step->dest)) return USED;
    } else {
        return NOT_SEEN_USED;
    }
    return UNDECIDED;
}

static bool is_indirect(const char *operand) {
    return strchr(operand, '(') && !strstr(operand, "(%rip)") && !strstr(operand, "(%rsp)");
}

/* The load comes before the next call or branch. %rbp is its base if it is no frame pointer. */
static const struct instruction *find_load(const struct instruction *step,
                                           const struct instruction *end) {
    const struct instruction *by_rbp = NULL;
    for (; step < end &&
           !oriel_has_any_prefix(step->mnemonic, (const char *[]){"call", "j", "ret", NULL});
         step++) {
        bool compares = oriel_has_any_prefix(step->mnemonic, (const char *[]){"cmp", "test", NULL});
        const char *operand = compares && is_indirect(step->dest) ? step->dest : step->source;
        if (!is_indirect(operand) ||
            oriel_has_any_prefix(step->mnemonic, (const char *[]){"lea", "nop", NULL}))
            continue;
        if (!is_stack_slot(operand)) return step;
        if (!by_rbp) by_rbp = step;
    }
    return by_rbp;
}

static bool is_scalar_hook(const struct instruction *call) {
    const char *hook = strstr(call->text, "<__tsan_read");
    return hook && strchr("1248", hook[strlen("<__tsan_read")]) && !strstr(hook, "read16");
}

static enum verdict judge(char *listing) {
    struct instruction steps[MOST_STEPS], *end = steps;
    for (char *line; end < steps + MOST_STEPS && (line = strsep(&listing, "\n"));)
        end += parse(line, end);
    if (end == steps || !is_scalar_hook(steps)) return NOT_SEEN_USED;
    const struct instruction *load = find_load(steps + 1, end);
    struct holders holders = {0};
    enum verdict verdict = UNDECIDED;
    for (const struct instruction *step = load; step && step < end && !verdict; step++)
        verdict = follow(&holders, step, step == load);
    return verdict;
}

bool oriel_load_is_used(const void *caller) {
    static _Atomic uintptr_t verdicts[1 << VERDICT_BITS]; /* the address, and then a bit */
    _Atomic uintptr_t *slot = &verdicts[oriel_hash_word((uintptr_t)caller, VERDICT_BITS)];
    uintptr_t known = *slot;
    if (known / 2 == (uintptr_t)caller) return known % 2;
    char *listing = oriel_disassemble((const char *)caller - CALL_BYTES, CODE_BYTES);
    bool used = judge(listing) == USED;
    free(listing);
    *slot = (uintptr_t)caller * 2 + used;
    return used;
}
