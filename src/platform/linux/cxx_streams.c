/* A stream has no lock, so the flush leaves it untouched: it writes a copy of the buffer, and the
 * stream's own next write skips those bytes. */
#include "platform/cxx_streams.h"

#include "platform/redirect.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* The start of std::filebuf, as libstdc++'s ABI fixes it. */
struct filebuf {
    void **vtable;
    char *get_area[3], *put_start, *put_next, *put_end;
    void *locale;
    pthread_mutex_t unused;
    char file[]; /* a std::__basic_file */
};

enum { OVERFLOW_SLOT = 13 };

static struct {
    void (*construct)(struct filebuf *buffer);
    void (*move_construct)(struct filebuf *buffer, struct filebuf *from);
    void (*destroy_file)(char *file);
    ssize_t (*write)(char *file, const char *data, ssize_t bytes);
    ssize_t (*write_two)(char *file, const char *data, ssize_t bytes, const char *more,
                         ssize_t more_bytes);
    void *overflow;
} libstdcxx;
static atomic_bool has_libstdcxx;

struct stream {
    char *file;
    ssize_t flushed; /* of the bytes in its buffer */
};

static void *streams; /* a tree */
static pthread_mutex_t streams_mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t flush_lock = PTHREAD_RWLOCK_INITIALIZER; /* shared by the streams' writes */
static bool has_flushed;

static void lock_streams(void) { pthread_mutex_lock(&streams_mutex); }

static void unlock_streams(void) { pthread_mutex_unlock(&streams_mutex); }

static int compare(const void *a, const void *b) {
    const struct stream *first = a, *second = b;
    return (first->file > second->file) - (first->file < second->file);
}

static struct stream *find(char *file) {
    struct stream **found = tfind(&(struct stream){.file = file}, &streams, compare);
    return found ? *found : NULL;
}

static void add(struct filebuf *buffer) {
    struct stream *stream = calloc(1, sizeof *stream);
    if (!stream) return;
    stream->file = buffer->file;
    lock_streams();
    struct stream **added = tsearch(stream, &streams, compare);
    if (!added || *added != stream) free(stream);
    unlock_streams();
}

static void construct(struct filebuf *buffer) {
    libstdcxx.construct(buffer);
    add(buffer);
}

static void move_construct(struct filebuf *buffer, struct filebuf *from) {
    libstdcxx.move_construct(buffer, from);
    add(buffer);
}

static void destroy_file(char *file) {
    lock_streams();
    struct stream *stream = find(file);
    if (stream) tdelete(stream, &streams, compare);
    unlock_streams();
    free(stream);
    libstdcxx.destroy_file(file);
}

/* Returns how many of the bytes have been written already. */
static ssize_t begin_write(char *file, ssize_t bytes) {
    pthread_rwlock_rdlock(&flush_lock);
    if (!has_flushed) return 0;
    lock_streams();
    struct stream *stream = find(file);
    ssize_t skip = stream && stream->flushed <= bytes ? stream->flushed : 0;
    if (stream) stream->flushed = 0;
    unlock_streams();
    return skip;
}

static ssize_t write_one(char *file, const char *data, ssize_t bytes) {
    ssize_t skip = begin_write(file, bytes);
    ssize_t written = libstdcxx.write(file, data + skip, bytes - skip);
    pthread_rwlock_unlock(&flush_lock);
    return skip + written;
}

static ssize_t write_two(char *file, const char *data, ssize_t bytes, const char *more,
                         ssize_t more_bytes) {
    ssize_t skip = begin_write(file, bytes);
    ssize_t written = libstdcxx.write_two(file, data + skip, bytes - skip, more, more_bytes);
    pthread_rwlock_unlock(&flush_lock);
    return skip + written;
}

#define FILEBUF "_ZNSt13basic_filebufIcSt11char_traitsIcEE"
#define BASIC_FILE "_ZNSt12__basic_fileIcE"

/* Fails if the program has a copy of its own, whose calls cannot be redirected. */
static bool find_original(void *library, const char *name, void *function) {
    void *original = dlsym(library, name), *first = dlsym(RTLD_DEFAULT, name);
    *(void **)function = original;
    return original && (!first || first == original);
}

static bool find_originals(void) {
    void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
    return library && find_original(library, FILEBUF "C1Ev", (void *)&libstdcxx.construct) &&
           find_original(library, FILEBUF "C1EOS2_", (void *)&libstdcxx.move_construct) &&
           find_original(library, FILEBUF "8overflowEi", (void *)&libstdcxx.overflow) &&
           find_original(library, BASIC_FILE "D1Ev", (void *)&libstdcxx.destroy_file) &&
           find_original(library, BASIC_FILE "6xsputnEPKcl", (void *)&libstdcxx.write) &&
           find_original(library, BASIC_FILE "8xsputn_2EPKclS2_l", (void *)&libstdcxx.write_two);
}

void oriel_platform_watch_cxx_streams(void) {
    static unsigned long long loads;
    if (!has_libstdcxx) {
        if (!find_originals()) return;
        has_libstdcxx = true;
        pthread_atfork(lock_streams, unlock_streams, unlock_streams);
    }
    const struct oriel_redirection redirections[] = {
        {FILEBUF "C1Ev", (uintptr_t)construct},
        {FILEBUF "C2Ev", (uintptr_t)construct},
        {FILEBUF "C1EOS2_", (uintptr_t)move_construct},
        {FILEBUF "C2EOS2_", (uintptr_t)move_construct},
        {BASIC_FILE "D1Ev", (uintptr_t)destroy_file},
        {BASIC_FILE "6xsputnEPKcl", (uintptr_t)write_one},
        {BASIC_FILE "8xsputn_2EPKclS2_l", (uintptr_t)write_two},
        {NULL, 0},
    };
    oriel_redirect_all_calls(redirections, &loads);
}

static int own_memory;

/* A library that was loaded later destroys streams unseen, so an address may have gone stale. */
static bool read_safely(void *to, const void *from, size_t bytes) {
    return pread(own_memory, to, bytes, (off_t)(uintptr_t)from) == (ssize_t)bytes;
}

static void flush_stream(const void *node, VISIT visit, int depth) {
    (void)depth;
    struct stream *stream = *(struct stream *const *)node;
    struct filebuf buffer;
    void *overflow;
    if ((visit != postorder && visit != leaf) ||
        !read_safely(&buffer, stream->file - offsetof(struct filebuf, file), sizeof buffer) ||
        !read_safely((void *)&overflow, (void *)(buffer.vtable + OVERFLOW_SLOT), sizeof overflow) ||
        overflow != libstdcxx.overflow)
        return;
    ssize_t rest = buffer.put_next - buffer.put_start - stream->flushed;
    if (rest > 0)
        stream->flushed += libstdcxx.write(stream->file, buffer.put_start + stream->flushed, rest);
}

/* A signal handler may have interrupted the holder of either lock. */
void oriel_platform_flush_cxx_streams(void) {
    enum { EMPTYING_NS = 2000000 };
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (!has_libstdcxx || pthread_rwlock_timedwrlock(&flush_lock, &limit)) return;
    has_flushed = true;
    /* A stream empties its buffer only after its write has returned. */
    nanosleep(&(struct timespec){.tv_nsec = EMPTYING_NS}, NULL);
    if (!pthread_mutex_timedlock(&streams_mutex, &limit)) {
        own_memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC);
        twalk(streams, flush_stream);
        if (own_memory >= 0) close(own_memory);
        unlock_streams();
    }
    pthread_rwlock_unlock(&flush_lock);
}
