/* Shared memory under a POSIX name, which is removed as soon as all have mapped it. */
#include "platform/platform.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

struct name {
    char text[32]; /* macOS allows no more */
};

static struct name name_of(const struct oriel_share *share) {
    struct name name;
    snprintf(name.text, sizeof name.text, "/oriel-%" PRIx32 "-%" PRIx32, (uint32_t)share->process,
             (uint32_t)share->cookie);
    return name;
}

bool oriel_share_create(size_t bytes, struct oriel_share *share) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *share = (struct oriel_share){.process = (uint64_t)getpid(), .cookie = (uint64_t)now.tv_nsec};
    int file = shm_open(name_of(share).text, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (file < 0) return false;
    bool sized = ftruncate(file, (off_t)bytes) == 0;
    close(file);
    if (!sized) oriel_share_withdraw(share);
    return sized;
}

void *oriel_share_map(const struct oriel_share *share, size_t bytes) {
    int file = shm_open(name_of(share).text, O_RDWR, 0);
    if (file < 0) return NULL;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

void oriel_share_withdraw(const struct oriel_share *share) { shm_unlink(name_of(share).text); }

/* POSIX cannot keep a forked child off shared pages, so globals take the MPI path. */
bool oriel_platform_share_data(struct oriel_share *share) {
    (void)share;
    return false;
}
