/* All that Oriel needs beyond POSIX. linux/ has the fast answers, and posix/ the portable ones.
 *
 * - It knows nothing of OpenSHMEM or MPI, and reports a failure by its result.
 * - What sets up shared memory is for start-up, which one thread runs. Any thread may ask the rest.
 */
#ifndef ORIEL_PLATFORM_PLATFORM_H
#define ORIEL_PLATFORM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct oriel_range {
    char *base;
    size_t size;
};

enum { ORIEL_MAX_BSS_RANGES = 4 };

/* The executable's globals, without those of shared libraries. */
struct oriel_image {
    struct oriel_range data;                      /* writable; starts on a page boundary */
    struct oriel_range bss[ORIEL_MAX_BSS_RANGES]; /* parts of `data` that are not from the file */
    struct oriel_range relocated; /* read-only, but holds addresses that differ between PEs */
    struct oriel_range constants; /* with a large code model, the other ranges may lie within */
    struct oriel_range constants_in_data; /* and some constants within `data` */
    uint64_t fingerprint;                 /* the same for two processes of one executable */
    bool dynamic;                         /* the C library's own data lies elsewhere */
};

struct oriel_image oriel_platform_image(void);

/* Names a piece of shared memory to the other processes of a host. */
struct oriel_share {
    uint64_t process, file, cookie;
};

/* Zeroed memory that costs nothing until it is touched. */
bool oriel_share_create(size_t bytes, struct oriel_share *share);

/* A descriptor to map and close, or -1, as for a process in another user or PID namespace. */
int oriel_share_open(const struct oriel_share *share);

/* Where such a process receives the descriptor instead. It closes `file`, which is -1 on failure.
 */
struct oriel_share_socket {
    uint64_t name, secret;
    int64_t file;
};

struct oriel_share_socket oriel_share_listen(void);

/* Neither blocks. Receiving gives -1 if nothing has come. */
void oriel_share_send(const struct oriel_share *share, const struct oriel_share_socket *to);
int oriel_share_receive(const struct oriel_share_socket *own);

/* Whether this process may be cut off from its host-mates' shares in both ways. */
bool oriel_platform_isolated(void);

/* For the creator, once all have mapped it. Mappings stay valid. */
void oriel_share_withdraw(const struct oriel_share *share);

/* Moves the executable's data onto shared pages, unless it is there already. It refuses once the
 * process has pinned memory. */
bool oriel_platform_share_data(struct oriel_share *share);

enum { ORIEL_CORE_MASK_WORDS = 16 };

/* The cores that this process may run on. */
void oriel_platform_cores(uint64_t mask[ORIEL_CORE_MASK_WORDS]);

/* The same for containers and namespaces that share one machine's cores. */
uint64_t oriel_platform_machine_id(void);

/* Removes the names of the files that this process maps and whose paths start so. */
void oriel_platform_unlink_mapped(const char *prefix);

/* While on, the calling thread gives up its core every few microseconds, whatever it is running. */
void oriel_platform_force_yields(bool on);

/* Asks that the calling thread's short sleeps end on time. */
void oriel_platform_precise_sleep(void);

/* Copies globals, with the red zones that a sanitizer puts between them. */
void oriel_platform_copy_unchecked(char *to, const char *from, size_t bytes);

static inline uint64_t oriel_hash_bytes(uint64_t hash, const void *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3 + 1;
    return hash;
}

static inline size_t oriel_round_up(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

static inline void oriel_cpu_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
