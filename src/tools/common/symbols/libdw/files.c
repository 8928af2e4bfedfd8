/* libdwfl could find the separate files too. But for a module without one it asks the debuginfod
 * servers that many systems name, and a compute node would wait for them in vain. */
#include "tools/common/symbols/libdw/files.h"

#include "base/errors.h"
#include "platform/code_owner.h"
#include "tools/common/symbols/debug_info.h"
#include "tools/common/text.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void (*_Atomic notify)(bool reading);
static struct oriel_debug_file *files;

bool oriel_libdw_is_missing(void) { return false; }

void oriel_debug_info_notify(void (*is_reading)(bool reading)) { notify = is_reading; }

void oriel_debug_files_assist(bool reading) {
    if (notify) notify(reading);
}

void oriel_debug_files_lock(void) {
    oriel_debug_files_assist(true);
    pthread_mutex_lock(&mutex);
}

void oriel_debug_files_unlock(void) {
    pthread_mutex_unlock(&mutex);
    oriel_debug_files_assist(false);
}

/* No descriptor stays open, since the program may close those that it does not know. */
static Elf *map_elf(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
    if (elf_kind(elf) != ELF_K_ELF || elf_cntl(elf, ELF_C_FDREAD)) {
        elf_end(elf);
        elf = NULL;
    }
    close(descriptor);
    return elf;
}

/* In hexadecimal. Empty if the linker wrote none. */
static char *build_id_of(Elf *elf) {
    const void *id;
    ssize_t bytes = dwelf_elf_gnu_build_id(elf, &id);
    char *text = oriel_allocate(bytes > 0 ? 2 * (size_t)bytes + 1 : 1, 1);
    for (ssize_t i = 0; i < bytes; i++)
        snprintf(text + 2 * i, sizeof "ff", "%02x", ((const unsigned char *)id)[i]);
    return text;
}

/* Frees `path`. A file that is left from another build would give wrong lines. */
static Elf *map_if_same_build(char *path, const char *build_id) {
    Elf *elf = map_elf(path);
    char *its_id = elf ? build_id_of(elf) : NULL;
    if (its_id && strcmp(its_id, build_id) != 0) {
        elf_end(elf);
        elf = NULL;
    }
    free(its_id);
    free(path);
    return elf;
}

/* Looks where GDB does. */
static Elf *map_separate_file(Elf *elf, const char *path) {
    const char *link = dwelf_elf_gnu_debuglink(elf, &(GElf_Word){0}), *slash = strrchr(path, '/');
    int folder = slash ? (int)(slash + 1 - path) : 0;
    char *id = build_id_of(elf);
    Elf *found = NULL;
    if (id[0])
        found = map_if_same_build(
            oriel_format("/usr/lib/debug/.build-id/%.2s/%s.debug", id, id + 2), id);
    if (link && !found) found = map_if_same_build(oriel_format("%.*s%s", folder, path, link), id);
    if (link && !found)
        found = map_if_same_build(oriel_format("%.*s.debug/%s", folder, path, link), id);
    if (link && !found)
        found = map_if_same_build(oriel_format("/usr/lib/debug%.*s%s", folder, path, link), id);
    free(id);
    return found;
}

struct oriel_debug_file *oriel_debug_file(const char *module) {
    for (struct oriel_debug_file *file = files; file; file = file->next)
        if (!strcmp(file->path, module)) return file;
    struct oriel_debug_file *file = oriel_allocate(1, sizeof *file);
    /* The executable's path may by now lead to a newer build. */
    Elf *elf = map_elf(strcmp(module, oriel_executable_path()) ? module : "/proc/self/exe");
    *file = (struct oriel_debug_file){.next = files,
                                      .path = oriel_format("%s", module),
                                      .elf = elf,
                                      .separate = elf ? map_separate_file(elf, module) : NULL};
    return files = file;
}

Elf_Scn *oriel_section_of_type(Elf *elf, unsigned type) {
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; elf && (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type) return section;
    return NULL;
}
