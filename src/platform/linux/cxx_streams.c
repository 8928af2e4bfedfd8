/* libstdc++ keeps no list of its streams, so its calls that make, write and destroy one are
 * redirected. A stream has no lock, so the flush leaves it untouched: it writes a copy of the
 * buffer, and the stream's own next write skips those bytes. */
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

/* The start of std::filebuf, as libstdc++'s ABI fixes it. layout_holds checks it. */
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
static _Atomic enum { NOT_LOADED, UNUSABLE, WATCHED } library_state;

struct stream {
    char *file;
    ssize_t flushed; /* of the bytes in its buffer */
};

static void *streams; /* a tree */
static pthread_mutex_t streams_mutex = PTHREAD_MUTEX_INITIALIZER;

/* Until the job ends, a write takes no lock. It only counts itself, where few other streams do. */
enum { COUNTERS = 61 };
static struct counter {
    _Alignas(64) atomic_int writes;
    bool is_stuck; /* so the flush leaves its streams out */
} counters[COUNTERS];
static _Atomic enum { NEVER_FLUSHED, FLUSHING, FLUSHED } flush_stage;

static struct counter *counter_of(const char *file) {
    return &counters[(uintptr_t)file / sizeof(void *) % COUNTERS];
}

static void pause_briefly(void) { nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL); }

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
    for (;;) {
        counter_of(file)->writes++;
        int stage = flush_stage;
        if (stage == NEVER_FLUSHED) return 0;
        if (stage == FLUSHED) break;
        counter_of(file)->writes--;
        while (flush_stage == FLUSHING) pause_briefly();
    }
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
    counter_of(file)->writes--;
    return skip + written;
}

static ssize_t write_two(char *file, const char *data, ssize_t bytes, const char *more,
                         ssize_t more_bytes) {
    ssize_t skip = begin_write(file, bytes);
    ssize_t written = libstdcxx.write_two(file, data + skip, bytes - skip, more, more_bytes);
    counter_of(file)->writes--;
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

static bool find_originals(void *library) {
    return find_original(library, FILEBUF "C1Ev", (void *)&libstdcxx.construct) &&
           find_original(library, FILEBUF "C1EOS2_", (void *)&libstdcxx.move_construct) &&
           find_original(library, FILEBUF "8overflowEi", (void *)&libstdcxx.overflow) &&
           find_original(library, BASIC_FILE "D1Ev", (void *)&libstdcxx.destroy_file) &&
           find_original(library, BASIC_FILE "6xsputnEPKcl", (void *)&libstdcxx.write) &&
           find_original(library, BASIC_FILE "8xsputn_2EPKclS2_l", (void *)&libstdcxx.write_two);
}

/* Writes to a stream of its own, and looks whether each field that is used shows what it should. */
static bool layout_holds(void *library) {
    enum { IOS_OUT = 16, MOST_BYTES = 2048 };
    void *(*open_file)(void *buffer, const char *name, int mode);
    int (*put)(void *buffer, char character);
    bool (*is_open)(const char *file);
    void (*destroy)(void *buffer);
    *(void **)&open_file = dlsym(library, FILEBUF "4openEPKcSt13_Ios_Openmode");
    *(void **)&put = dlsym(library, "_ZNSt15basic_streambufIcSt11char_traitsIcEE5sputcEc");
    *(void **)&is_open = dlsym(library, "_ZNKSt12__basic_fileIcE7is_openEv");
    *(void **)&destroy = dlsym(library, FILEBUF "D1Ev");
    if (!open_file || !put || !is_open || !destroy) return false;

    _Alignas(max_align_t) char space[MOST_BYTES] = {0};
    struct filebuf *buffer = (void *)space;
    libstdcxx.construct(buffer);
    bool holds = !is_open(buffer->file) && open_file(buffer, "/dev/null", IOS_OUT) &&
                 is_open(buffer->file) && put(buffer, 'a') == 'a' && put(buffer, 'b') == 'b' &&
                 buffer->put_start && buffer->put_next - buffer->put_start == 2 &&
                 buffer->put_start[1] == 'b' && buffer->vtable[OVERFLOW_SLOT] == libstdcxx.overflow;
    destroy(buffer);
    return holds;
}

void oriel_platform_watch_cxx_streams(void) {
    static unsigned long long loads;
    if (library_state == NOT_LOADED) {
        void *library = dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
        if (!library) return;
        library_state = find_originals(library) && layout_holds(library) ? WATCHED : UNUSABLE;
        if (library_state == WATCHED) pthread_atfork(lock_streams, unlock_streams, unlock_streams);
    }
    if (library_state != WATCHED) return;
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
    if ((visit != postorder && visit != leaf) || counter_of(stream->file)->is_stuck ||
        !read_safely(&buffer, stream->file - offsetof(struct filebuf, file), sizeof buffer) ||
        !read_safely((void *)&overflow, (void *)(buffer.vtable + OVERFLOW_SLOT), sizeof overflow) ||
        overflow != libstdcxx.overflow)
        return;
    ssize_t rest = buffer.put_next - buffer.put_start - stream->flushed;
    if (rest > 0)
        stream->flushed += libstdcxx.write(stream->file, buffer.put_start + stream->flushed, rest);
}

/* Waits up to a second in all for the writes under way. A signal handler may have interrupted one.
 */
static void await_writes(void) {
    enum { MOST_PAUSES = 1000 };
    for (int i = 0, pauses = 0; i < COUNTERS; i++)
        while ((counters[i].is_stuck = counters[i].writes > 0) && pauses++ < MOST_PAUSES)
            pause_briefly();
    /* A stream empties its buffer only after its write has returned. */
    pause_briefly();
    pause_briefly();
}

void oriel_platform_flush_cxx_streams(void) {
    enum { MOST_PAUSES = 3000 };
    if (library_state != WATCHED) return;
    for (int pauses = 0; atomic_exchange(&flush_stage, FLUSHING) == FLUSHING; pause_briefly())
        if (++pauses > MOST_PAUSES) return;
    await_writes();
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec++;
    if (!pthread_mutex_timedlock(&streams_mutex, &limit)) {
        own_memory = open("/proc/thread-self/mem", O_RDONLY | O_CLOEXEC);
        twalk(streams, flush_stream);
        if (own_memory >= 0) close(own_memory);
        unlock_streams();
    }
    flush_stage = FLUSHED;
}
