#include "tools/common/symbols/libdw/dwarf_expression.h"

#include <dwarf.h>

enum { MOST_WORDS = 16, WORD_BITS = 64 };

__attribute__((no_sanitize("address", "thread"))) static bool
read_frame(const struct oriel_frame_state *state, uint64_t *word, uint64_t bytes) {
    uint64_t address = *word;
    if ((bytes != sizeof(uint32_t) && bytes != sizeof(uint64_t)) || address % bytes ||
        address < state->stack_pointer || address > state->callers_stack_pointer - bytes)
        return false;
    *word = bytes == sizeof(uint32_t) ? *(const uint32_t *)address : *(const uint64_t *)address;
    return true;
}

/* Replaces an address with the word there. False if that is outside the frame. */
static bool dereference(const struct oriel_dwarf_frame *frame, uint64_t *word) {
    return read_frame(frame->state, word, sizeof *word);
}

static bool read_register(const struct oriel_frame_state *state, int number, uint64_t offset,
                          uint64_t *word) {
    *word = state->registers[number] + offset;
    return state->known_registers >> number & 1;
}

/* Each of these three returns false for an operation that is not of its kind, or that fails. */
static bool push(const struct oriel_dwarf_frame *frame, const Dwarf_Op *op, uint64_t *word) {
    if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
        *word = op->number;
    else if (op->atom == DW_OP_fbreg && frame->base)
        *word = frame->base + op->number;
    else if (op->atom == DW_OP_addr) /* `pc` is the byte before the instruction, within its file */
        *word = op->number + ((uintptr_t)frame->state->instruction - 1 - frame->pc);
    else if (op->atom == DW_OP_call_frame_cfa)
        *word = frame->state->callers_stack_pointer;
    else if (op->atom < DW_OP_lit0 || op->atom > DW_OP_breg31)
        return false;
    else if (op->atom < DW_OP_reg0)
        *word = op->atom - DW_OP_lit0;
    else if (op->atom < DW_OP_breg0)
        return read_register(frame->state, op->atom - DW_OP_reg0, 0, word);
    else
        return read_register(frame->state, op->atom - DW_OP_breg0, op->number, word);
    return true;
}

static bool change(const struct oriel_dwarf_frame *frame, const Dwarf_Op *op, uint64_t *word) {
    switch (op->atom) {
    case DW_OP_deref: return dereference(frame, word);
    case DW_OP_deref_size: return read_frame(frame->state, word, op->number);
    case DW_OP_plus_uconst: *word += op->number; return true;
    default: return op->atom == DW_OP_stack_value;
    }
}

static bool combine(const Dwarf_Op *op, uint64_t *left, uint64_t right) {
    switch (op->atom) {
    case DW_OP_and: *left &= right; return true;
    case DW_OP_minus: *left -= right; return true;
    case DW_OP_mul: *left *= right; return true;
    case DW_OP_plus: *left += right; return true;
    case DW_OP_shl: *left <<= right % WORD_BITS; return true;
    case DW_OP_shr: *left >>= right % WORD_BITS; return true;
    case DW_OP_shra: *left = (uint64_t)((int64_t)*left >> right % WORD_BITS); return true;
    default: return false;
    }
}

static enum oriel_dwarf_result evaluate(const struct oriel_dwarf_frame *frame, const Dwarf_Op *ops,
                                        size_t count, uint64_t *result) {
    size_t depth = 0;
    uint64_t words[MOST_WORDS];
    for (const Dwarf_Op *op = ops; op < ops + count; op++) {
        if (depth < MOST_WORDS && push(frame, op, &words[depth]))
            depth++;
        else if (depth > 1 && combine(op, &words[depth - 2], words[depth - 1]))
            depth--;
        else if (!depth || !change(frame, op, &words[depth - 1]))
            return ORIEL_DWARF_UNKNOWN;
    }
    if (!depth) return ORIEL_DWARF_UNKNOWN;
    *result = words[depth - 1];
    uint8_t last = ops[count - 1].atom;
    bool is_value = last == DW_OP_stack_value || (last >= DW_OP_reg0 && last < DW_OP_breg0);
    return is_value ? ORIEL_DWARF_VALUE : ORIEL_DWARF_ADDRESS;
}

enum oriel_dwarf_result oriel_dwarf_evaluate(const struct oriel_dwarf_frame *frame,
                                             Dwarf_Attribute *attribute, uint64_t *result) {
    Dwarf_Op *ops;
    size_t count;
    if (dwarf_getlocation_addr(attribute, frame->pc, &ops, &count, 1) != 1)
        return ORIEL_DWARF_UNKNOWN;
    return evaluate(frame, ops, count, result);
}

static bool load(const struct oriel_dwarf_frame *frame, enum oriel_dwarf_result result,
                 uint64_t *word) {
    return result == ORIEL_DWARF_ADDRESS ? dereference(frame, word) : result;
}

bool oriel_dwarf_read_pieces(const struct oriel_dwarf_frame *frame, Dwarf_Attribute *attribute,
                             uintptr_t *words, size_t count) {
    Dwarf_Op *ops;
    size_t length, offset = 0;
    if (dwarf_getlocation_addr(attribute, frame->pc, &ops, &length, 1) != 1) return false;
    for (const Dwarf_Op *start = ops, *op = ops; op < ops + length; op++) {
        if (op->atom != DW_OP_piece) continue;
        uint64_t word;
        if (op->number == sizeof *words && offset % sizeof *words == 0 &&
            offset / sizeof *words < count &&
            load(frame, evaluate(frame, start, (size_t)(op - start), &word), &word))
            words[offset / sizeof *words] = word;
        offset += op->number;
        start = op + 1;
    }
    return offset;
}

/* A bound is a constant, an expression, or a variable that the compiler has added. */
static bool read_bound(const struct oriel_dwarf_frame *frame, Dwarf_Die *range, unsigned name,
                       uint64_t *bound) {
    Dwarf_Attribute attribute;
    Dwarf_Die variable;
    if (!dwarf_attr_integrate(range, name, &attribute)) return false;
    if (!dwarf_formudata(&attribute, bound)) return true;
    if (!frame) return false;
    if (!dwarf_formref_die(&attribute, &variable))
        return oriel_dwarf_evaluate(frame, &attribute, bound);
    Dwarf_Attribute *location = dwarf_attr_integrate(&variable, DW_AT_location, &attribute);
    return load(frame, oriel_dwarf_evaluate(frame, location, bound), bound);
}

uint64_t oriel_dwarf_extent(const struct oriel_dwarf_frame *frame, Dwarf_Die *range,
                            int64_t *first) {
    uint64_t bound;
    if (dwarf_hasattr_integrate(range, DW_AT_lower_bound)) {
        if (!read_bound(frame, range, DW_AT_lower_bound, &bound)) return 0;
        *first = (int64_t)bound;
    }
    if (read_bound(frame, range, DW_AT_count, &bound)) return bound;
    return read_bound(frame, range, DW_AT_upper_bound, &bound) ? bound + 1 - (uint64_t)*first : 0;
}

Dwarf_Word oriel_dwarf_number(Dwarf_Die *entry, unsigned name) {
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number) ? 0 : number;
}
