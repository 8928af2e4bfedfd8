/* Shared memory as a memfd: it is outside /dev/shm's limit, and no name outlives the job. */
#include "platform/memory_limits.h"
#include "platform/platform.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

bool oriel_share_create(size_t bytes, struct oriel_share *share) {
    if (bytes > oriel_platform_largest_file()) return false;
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

int oriel_share_open(const struct oriel_share *share) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%" PRIu64 "/fd/%" PRIu64, share->process, share->file);
    /* In another PID namespace the path leads to some other file. */
    struct stat status;
    if (stat(path, &status) != 0 || status.st_ino != share->cookie || status.st_nlink != 0)
        return -1;
    return open(path, O_RDWR | O_CLOEXEC);
}

void oriel_share_withdraw(const struct oriel_share *share) { close((int)share->file); }

/* An abstract name, which goes with the socket. */
static struct sockaddr_un address_of(const struct oriel_share_socket *socket) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "oriel-%" PRIx64, socket->name);
    return address;
}

struct oriel_share_socket oriel_share_listen(void) {
    uint64_t random[2];
    if (getentropy(random, sizeof random) != 0) return (struct oriel_share_socket){.file = -1};
    struct oriel_share_socket own = {random[0], random[1],
                                     socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
    struct sockaddr_un address = address_of(&own);
    if (own.file >= 0 && bind((int)own.file, (struct sockaddr *)&address, sizeof address) != 0) {
        close((int)own.file);
        own.file = -1;
    }
    return own;
}

/* A message of one descriptor, and the receiver's secret. */
struct transfer {
    uint64_t secret;
    struct iovec data;
    struct msghdr header;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
};

static void prepare(struct transfer *t) {
    *t = (struct transfer){.data = {&t->secret, sizeof t->secret},
                           .header = {.msg_iov = &t->data,
                                      .msg_iovlen = 1,
                                      .msg_control = t->control,
                                      .msg_controllen = CMSG_LEN(sizeof(int))}};
}

void oriel_share_send(const struct oriel_share *share, const struct oriel_share_socket *to) {
    struct transfer t;
    prepare(&t);
    t.secret = to->secret;
    struct sockaddr_un address = address_of(to);
    t.header.msg_name = &address;
    t.header.msg_namelen = sizeof address;
    struct cmsghdr *rights = CMSG_FIRSTHDR(&t.header);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &(int){(int)share->file}, sizeof(int));
    /* A socket of its own each time: unread messages count against their sender's buffer. */
    int sender = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (sender < 0) return;
    sendmsg(sender, &t.header, 0);
    close(sender);
}

int oriel_share_receive(const struct oriel_share_socket *own) {
    for (;;) {
        struct transfer t;
        prepare(&t);
        if (recvmsg((int)own->file, &t.header, MSG_CMSG_CLOEXEC) < 0) return -1;
        struct cmsghdr *rights = CMSG_FIRSTHDR(&t.header);
        if (!rights || rights->cmsg_type != SCM_RIGHTS) continue;
        int file;
        memcpy(&file, CMSG_DATA(rights), sizeof file);
        /* Any user of the host can send to an abstract name. */
        if (t.secret == own->secret) return file;
        close(file);
    }
}

/* Across user and network namespaces both, neither /proc nor a socket leads to another PE. */
bool oriel_platform_isolated(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/ns/net", (int)getppid());
    struct stat own, parents;
    return stat("/proc/self/ns/net", &own) != 0 || stat(path, &parents) != 0 ||
           own.st_ino != parents.st_ino;
}
