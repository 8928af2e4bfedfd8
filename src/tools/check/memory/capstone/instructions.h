/* x86-64 instructions of this process, decoded by Capstone and reduced to where values go. */
#ifndef ORIEL_TOOLS_CHECK_MEMORY_CAPSTONE_INSTRUCTIONS_H
#define ORIEL_TOOLS_CHECK_MEMORY_CAPSTONE_INSTRUCTIONS_H

#include <capstone/capstone.h>
#include <stdbool.h>

enum { ORIEL_MOST_OPERANDS = 4 };

/* Registers go by their widest name, so %al and %eax are X86_REG_RAX, and %xmm0 is X86_REG_ZMM0. */
struct oriel_operand {
    x86_op_type type;
    x86_reg base, index; /* a register operand has only the first */
    int64_t number;      /* a displacement, or an immediate */
};

struct oriel_instruction {
    char
        mnemonic[CS_MNEMONIC_SIZE]; /* in Intel's syntax, so the destination is the first operand */
    struct oriel_operand operands[ORIEL_MOST_OPERANDS];
    size_t operand_count;
    const char
        *callee; /* the symbol that a call goes to, or "" if unknown; NULL if it is no call */
    bool jumps;  /* or returns */
};

/* Decodes from `start` up to the first jump, or call that `goes_on_after` rejects, and includes
 * that. So it reads no byte that the processor would not. Returns the count. */
size_t oriel_decode(const void *start, bool (*goes_on_after)(const char *callee),
                    struct oriel_instruction *instructions, size_t most);

#endif
