/* Finds the executable's globals from its ELF program headers. */
#include "platform/platform.h"

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

struct span {
    uintptr_t start, end;
};

static struct oriel_range range_of(struct span span) {
    return (struct oriel_range){(char *)span.start, span.end - span.start};
}

static struct span span_of(const struct dl_phdr_info *object, const ElfW(Phdr) * header) {
    uintptr_t start = object->dlpi_addr + header->p_vaddr;
    return (struct span){start, start + header->p_memsz};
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
static uint64_t fingerprint_of(const struct dl_phdr_info *object) {
    enum { MOST_BYTES = 1 << 16 };
    const ElfW(Phdr) *first = object->dlpi_phdr, *last = first + object->dlpi_phnum;
    uint64_t hash = oriel_hash_bytes(0, first, object->dlpi_phnum * sizeof *first);
    for (const ElfW(Phdr) *header = first; header < last; header++)
        if (header->p_type == PT_NOTE || (header->p_type == PT_LOAD && header->p_flags == PF_R))
            hash = hash_unchecked(hash, (const unsigned char *)span_of(object, header).start,
                                  header->p_filesz < MOST_BYTES ? header->p_filesz : MOST_BYTES);
    return hash;
}

static int describe(struct dl_phdr_info *object, size_t size, void *result) {
    (void)size;
    struct oriel_image *image = result;
    size_t page = (size_t)sysconf(_SC_PAGESIZE), bss_ranges = 0;
    const ElfW(Phdr) *first = object->dlpi_phdr, *last = first + object->dlpi_phnum;
    struct span relocated = {0}, data = {0}, constants = {0}, after_data = {0};
    image->fingerprint = fingerprint_of(object);
    for (const ElfW(Phdr) *header = first; header < last; header++) {
        struct span span = span_of(object, header);
        if (header->p_type == PT_INTERP) image->dynamic = true;
        if (header->p_type == PT_GNU_RELRO)
            relocated = (struct span){span.start, span.end / page * page};
    }
    if (relocated.end < relocated.start) relocated = (struct span){0};
    for (const ElfW(Phdr) *header = first; header < last; header++) {
        if (header->p_type != PT_LOAD) continue;
        struct span span = span_of(object, header);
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
                    range_of((struct span){span.start + header->p_filesz, span.end});
        }
    }
    image->data = range_of(data);
    image->relocated = range_of(relocated);
    image->constants = range_of(constants);
    if (after_data.end < data.end) image->constants_in_data = range_of(after_data);
    return 1; /* the executable comes first */
}

struct oriel_image oriel_platform_image(void) {
    struct oriel_image image = {0};
    dl_iterate_phdr(describe, &image);
    return image;
}
