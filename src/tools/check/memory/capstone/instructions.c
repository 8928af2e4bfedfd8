#include "tools/check/memory/capstone/instructions.h"

#include "tools/common/symbols/debug_info.h"
#include "tools/common/symbols/imports.h"

#include <pthread.h>
#include <string.h>

enum { LONGEST_INSTRUCTION = 15, NUMBERED_REGISTERS = 8, VECTOR_REGISTERS = 32 };

struct decoder {
    csh handle;
    cs_insn *last;
};

static x86_reg widest_name(x86_reg name) {
    static const x86_reg lettered[][5] = {
        {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH},
        {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH},
        {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH},
        {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH},
        {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL},
        {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL},
        {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL},
        {X86_REG_RSP, X86_REG_ESP, X86_REG_SP, X86_REG_SPL}};
    static const struct {
        unsigned first, count, widest;
    } numbered[] = {{X86_REG_R8D, NUMBERED_REGISTERS, X86_REG_R8},
                    {X86_REG_R8W, NUMBERED_REGISTERS, X86_REG_R8},
                    {X86_REG_R8B, NUMBERED_REGISTERS, X86_REG_R8},
                    {X86_REG_XMM0, VECTOR_REGISTERS, X86_REG_ZMM0},
                    {X86_REG_YMM0, VECTOR_REGISTERS, X86_REG_ZMM0}};
    for (size_t i = 0; name && i < sizeof lettered / sizeof *lettered; i++)
        for (size_t width = 0; width < sizeof *lettered / sizeof **lettered; width++)
            if (lettered[i][width] == name) return lettered[i][0];
    for (size_t i = 0; i < sizeof numbered / sizeof *numbered; i++)
        if (name - numbered[i].first < numbered[i].count)
            return numbered[i].widest + (name - numbered[i].first);
    return name;
}

static struct oriel_operand operand_of(const cs_x86_op *operand) {
    if (operand->type == X86_OP_REG)
        return (struct oriel_operand){.type = X86_OP_REG, .base = widest_name(operand->reg)};
    if (operand->type == X86_OP_MEM)
        return (struct oriel_operand){X86_OP_MEM, widest_name(operand->mem.base),
                                      widest_name(operand->mem.index), operand->mem.disp};
    return (struct oriel_operand){.type = operand->type, .number = operand->imm};
}

/* Moves `address` on to the next instruction. */
static bool decode_one(const struct decoder *decoder, uint64_t *address) {
    const uint8_t *bytes = (const uint8_t *)(uintptr_t)*address;
    return cs_disasm_iter(decoder->handle, &bytes, &(size_t){LONGEST_INSTRUCTION}, address,
                          decoder->last);
}

/* For a call or a jump through the global offset table. */
static const char *imported_target(const cs_insn *branch) {
    const cs_x86_op *target = branch->detail->x86.operands;
    if (target->type != X86_OP_MEM || target->mem.base != X86_REG_RIP) return NULL;
    return oriel_symbol_in_slot(branch->address + branch->size + target->mem.disp);
}

/* Of the call that was decoded last. A call of another module goes to a stub with such a jump. */
static const char *find_callee(const struct decoder *decoder) {
    const cs_insn *last = decoder->last;
    if (last->detail->x86.operands->type != X86_OP_IMM) return imported_target(last);
    uint64_t address = last->detail->x86.operands->imm;
    struct oriel_code target = oriel_inspect_code((const void *)(uintptr_t)address);
    if (!target.module[0]) return NULL;
    const char *symbol = oriel_function_symbol(target);
    if (symbol || !decode_one(decoder, &address)) return symbol;
    if (last->id == X86_INS_ENDBR64 && !decode_one(decoder, &address)) return NULL;
    return last->id == X86_INS_JMP ? imported_target(last) : NULL;
}

static struct oriel_instruction describe_last(const struct decoder *decoder) {
    const cs_insn *last = decoder->last;
    const cs_x86 *detail = &last->detail->x86;
    struct oriel_instruction found = {.jumps = cs_insn_group(decoder->handle, last, CS_GRP_JUMP) ||
                                               cs_insn_group(decoder->handle, last, CS_GRP_RET) ||
                                               last->id == X86_INS_UD2};
    memcpy(found.mnemonic, last->mnemonic, sizeof found.mnemonic);
    for (size_t i = 0; i < detail->op_count && i < ORIEL_MOST_OPERANDS; i++)
        found.operands[found.operand_count++] = operand_of(&detail->operands[i]);
    if (last->id != X86_INS_CALL) return found;
    found.callee = find_callee(decoder);
    if (!found.callee) found.callee = "";
    return found;
}

size_t oriel_decode(const void *start, bool (*goes_on_after)(const char *callee),
                    struct oriel_instruction *instructions, size_t most) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER; /* Capstone has tables of its own */
    static struct decoder decoder;
    pthread_mutex_lock(&mutex);
    if (!decoder.handle && !cs_open(CS_ARCH_X86, CS_MODE_64, &decoder.handle)) {
        cs_option(decoder.handle, CS_OPT_DETAIL, CS_OPT_ON);
        decoder.last = cs_malloc(decoder.handle);
    }
    size_t count = 0;
    uint64_t address = (uintptr_t)start;
    while (decoder.last && count < most && decode_one(&decoder, &address)) {
        struct oriel_instruction *found = &instructions[count++];
        *found = describe_last(&decoder);
        if (found->jumps || (found->callee && !goes_on_after(found->callee))) break;
    }
    pthread_mutex_unlock(&mutex);
    return count;
}
