/* Shared memory as a memfd: it is outside /dev/shm's limit, and no name outlives the job. */
#include "platform/platform.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool oriel_share_create(size_t bytes, struct oriel_share *share) {
    int file = memfd_create("oriel", MFD_CLOEXEC);
    if (file < 0) return false;
    struct stat status;
    if (ftruncate(file, (off_t)bytes) != 0 || fstat(file, &status) != 0) {
        close(file);
        return false;
    }
    *share = (struct oriel_share){(uint64_t)getpid(), (uint64_t)file, status.st_ino};
    return true;
}

void *oriel_share_map(const struct oriel_share *share, size_t bytes) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%" PRIu64 "/fd/%" PRIu64, share->process, share->file);
    /* In another PID namespace the path leads to some other file. */
    struct stat status;
    if (stat(path, &status) != 0 || status.st_ino != share->cookie || status.st_nlink != 0)
        return NULL;
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0) return NULL;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void oriel_share_withdraw(const struct oriel_share *share) { close((int)share->file); }
