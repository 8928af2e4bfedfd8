/* Finds the executable's globals from its Mach-O load commands. */
#include "platform/platform.h"

#include <mach-o/dyld.h>
#include <mach-o/getsect.h>

static const struct mach_header_64 *executable(void) {
    uint32_t index = 0;
    while (_dyld_get_image_header(index)->filetype != MH_EXECUTE) index++;
    return (const struct mach_header_64 *)_dyld_get_image_header(index);
}

static struct oriel_range segment(const struct mach_header_64 *header, const char *name) {
    unsigned long size = 0;
    char *base = (char *)getsegmentdata(header, name, &size);
    return (struct oriel_range){base, base ? size : 0};
}

struct oriel_image oriel_platform_image(void) {
    const struct mach_header_64 *header = executable();
    return (struct oriel_image){
        .data = segment(header, "__DATA"),
        .relocated = segment(header, "__DATA_CONST"),
        .constants = segment(header, "__TEXT"),
        .fingerprint = oriel_hash_bytes(0, header + 1, header->sizeofcmds),
        .dynamic = true,
    };
}
