/* Finds the executable's globals from its ELF program headers. */
#include "platform/platform.h"

#include "platform/elf_modules.h"

#include <sys/mman.h>
#include <unistd.h>

static struct oriel_range range_of(struct oriel_elf_span span) {
    return (struct oriel_range){(char *)span.start, span.end - span.start};
}

/* A large code model gives several writable segments. Filling the gaps makes them one range. */
static void fill_gap(uintptr_t from, uintptr_t to, size_t page) {
    for (uintptr_t at = oriel_round_up(from, page); at + page <= to; at += page) {
        void *got =
            mmap((void *)at, page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (got != (void *)at && got != MAP_FAILED) munmap(got, page);
    }
}

/* A sanitizer puts red zones between constants. */
__attribute__((no_sanitize("address"))) static uint64_t
hash_unchecked(uint64_t hash, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) hash = (hash ^ bytes[i]) * 0x100000001b3 + 1;
    return hash;
}

/* The layout, the notes and the start of the constants. The notes hold the build id, but not every
 * linker writes one. Code is left out, since a debugger changes it. */
static uint64_t fingerprint_of(const struct oriel_elf_module *module) {
    enum { MOST_BYTES = 1 << 16 };
    const oriel_elf_segment *first = module->segments, *last = module->segments_end;
    uint64_t hash = oriel_hash_bytes(0, first, (size_t)(last - first) * sizeof *first);
    for (const oriel_elf_segment *header = first; header < last; header++)
        if (header->p_type == PT_NOTE || (header->p_type == PT_LOAD && header->p_flags == PF_R))
            hash = hash_unchecked(
                hash, (const unsigned char *)oriel_elf_segment_span(module, header).start,
                header->p_filesz < MOST_BYTES ? header->p_filesz : MOST_BYTES);
    return hash;
}

static bool describe(const struct oriel_elf_module *module, void *result) {
    struct oriel_image *image = result;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bss_ranges = 0;
    const oriel_elf_segment *first = module->segments, *last = module->segments_end;
    struct oriel_elf_span relocated = oriel_elf_relocated_span(module), data = {0}, constants = {0},
                          after_data = {0};
    image->fingerprint = fingerprint_of(module);
    for (const oriel_elf_segment *header = first; header < last; header++) {
        if (header->p_type == PT_INTERP) image->dynamic = true;
        if (header->p_type != PT_LOAD) continue;
        struct oriel_elf_span span = oriel_elf_segment_span(module, header);
        if (!(header->p_flags & PF_W)) {
            if (!constants.end) constants.start = span.start;
            constants.end = span.end;
            if (data.end) after_data = span;
        } else if (span.end > relocated.end) {
            if (data.end)
                fill_gap(data.end, span.start, page);
            else
                data.start = span.start < relocated.end ? relocated.end : span.start / page * page;
            data.end = span.end;
            if (header->p_filesz < header->p_memsz && bss_ranges < ORIEL_MAX_BSS_RANGES)
                image->bss[bss_ranges++] =
                    range_of((struct oriel_elf_span){span.start + header->p_filesz, span.end});
        }
    }
    image->data = range_of(data);
    image->relocated = range_of(relocated);
    image->constants = range_of(constants);
    if (after_data.end < data.end) image->constants_in_data = range_of(after_data);
    return true; /* the executable comes first */
}

struct oriel_image oriel_platform_image(void) {
    struct oriel_image image = {0};
    oriel_find_elf_module(describe, &image);
    return image;
}
