/* Shared memory under a POSIX name, which is removed as soon as all have mapped it. */
#include "platform/memory_limits.h"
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
    if (bytes > oriel_platform_largest_file()) return false;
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

int oriel_share_open(const struct oriel_share *share) {
    return shm_open(name_of(share).text, O_RDWR, 0);
}

/* A name reaches every process that MPI's own shared memory reaches, so no socket is needed. */
struct oriel_share_socket oriel_share_listen(void) {
    return (struct oriel_share_socket){.file = -1};
}

void oriel_share_send(const struct oriel_share *share, const struct oriel_share_socket *to) {
    (void)share;
    (void)to;
}

int oriel_share_receive(const struct oriel_share_socket *own) {
    (void)own;
    return -1;
}

bool oriel_platform_isolated(void) { return false; }

void oriel_share_withdraw(const struct oriel_share *share) { shm_unlink(name_of(share).text); }

/* POSIX cannot keep a forked child off shared pages, so globals take the MPI path. */
bool oriel_platform_share_data(struct oriel_share *share) {
    (void)share;
    return false;
}
