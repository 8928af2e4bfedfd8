/* The part of elfutils' libdw.so.1 that the checker uses. It is loaded on demand, so that neither
 * a build nor an unchecked run depends on it. */
#ifndef ORIEL_TOOLS_COMMON_SYMBOLS_LINUX_LIBDW_H
#define ORIEL_TOOLS_COMMON_SYMBOLS_LINUX_LIBDW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Dwarf Dwarf;
typedef struct Dwarf_CU Dwarf_CU;

typedef struct {
    void *addr;
    Dwarf_CU *cu;
    void *abbrev;
    long padding;
} Dwarf_Die;

typedef struct {
    unsigned code, form;
    unsigned char *valp;
    Dwarf_CU *cu;
} Dwarf_Attribute;

typedef struct {
    uint8_t atom;
    uint64_t number, number2, offset;
} Dwarf_Op;

enum {
    DWARF_C_READ = 0,
    DW_TAG_array_type = 0x01,
    DW_TAG_formal_parameter = 0x05,
    DW_TAG_lexical_block = 0x0b,
    DW_TAG_inlined_subroutine = 0x1d,
    DW_TAG_subprogram = 0x2e,
    DW_TAG_variable = 0x34,
    DW_AT_location = 0x02,
    DW_AT_lower_bound = 0x22,
    DW_AT_producer = 0x25,
    DW_AT_upper_bound = 0x2f,
    DW_AT_count = 0x37,
    DW_AT_frame_base = 0x40,
    DW_AT_type = 0x49,
};

/* Each is the routine of that name with "dwarf_" in front. */
extern struct oriel_libdw {
    Dwarf *(*begin)(int descriptor, int command);
    int (*get_units)(Dwarf *dwarf, Dwarf_CU *unit, Dwarf_CU **next, uint16_t *version,
                     uint8_t *type, Dwarf_Die *die, Dwarf_Die *subdie);
    int (*child)(Dwarf_Die *die, Dwarf_Die *result);
    int (*siblingof)(Dwarf_Die *die, Dwarf_Die *result);
    int (*tag)(Dwarf_Die *die);
    int (*haspc)(Dwarf_Die *die, uint64_t pc);
    const char *(*diename)(Dwarf_Die *die);
    uint64_t (*dieoffset)(Dwarf_Die *die);
    Dwarf_Die *(*offdie)(Dwarf *dwarf, uint64_t offset, Dwarf_Die *result);
    Dwarf_Attribute *(*attr_integrate)(Dwarf_Die *die, unsigned name, Dwarf_Attribute *result);
    const char *(*formstring)(Dwarf_Attribute *attribute);
    int (*formudata)(Dwarf_Attribute *attribute, uint64_t *value);
    Dwarf_Die *(*formref_die)(Dwarf_Attribute *attribute, Dwarf_Die *result);
    int (*getlocation_addr)(Dwarf_Attribute *attribute, uint64_t pc, Dwarf_Op **expressions,
                            size_t *lengths, size_t most);
    int (*peel_type)(Dwarf_Die *type, Dwarf_Die *result);
    int (*aggregate_size)(Dwarf_Die *type, uint64_t *bytes);
} oriel_libdw;

bool oriel_libdw_load(void);

#endif
