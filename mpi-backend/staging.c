#include "mpi-backend/staging.h"

#include "base/errors.h"
#include "base/limits.h"
#include "mpi-backend/pings.h"
#include "mpi-backend/rma.h"
#include "platform/platform.h"

#include <pthread.h>
#include <stdatomic.h>

/* Every operation takes at least one piece, which bounds how many operations MPI has to hold. */
enum { BUFFER_BYTES = 64 << 10, PIECE_BYTES = 32 };

/* When a thread ends, its operations may be unfinished, so its buffer is kept for another thread.
 */
struct buffer {
    struct buffer *next;
    atomic_bool owned;
    size_t used, limit;
    bool windows[ORIEL_GLOBALS_WINDOW + 1];
    _Alignas(16) char bytes[BUFFER_BYTES];
};

static struct buffer *_Atomic buffers;
static _Thread_local struct buffer *mine;
static pthread_key_t thread_end;

static void disown(void *buffer) {
    mine = NULL;
    ((struct buffer *)buffer)->owned = false;
}

static void make_key(void) { pthread_key_create(&thread_end, disown); }

static struct buffer *adopt(void) {
    struct buffer *buffer = buffers;
    while (buffer && atomic_exchange(&buffer->owned, true)) buffer = buffer->next;
    if (!buffer) {
        buffer = oriel_allocate(1, sizeof *buffer);
        buffer->owned = true;
        while (!atomic_compare_exchange_weak(&buffers, &buffer->next, buffer)) continue;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    pthread_setspecific(thread_end, buffer);
    return buffer;
}

static void empty(struct buffer *buffer) {
    buffer->used = 0;
    buffer->limit = oriel_limit(BUFFER_BYTES, 256);
    memset(buffer->windows, 0, sizeof buffer->windows);
}

static void *take(struct buffer *buffer, int window, size_t bytes) {
    buffer->windows[window] = true;
    buffer->used += bytes;
    return buffer->bytes + buffer->used - bytes;
}

/* Not inlined: a task may have moved to another thread during a ping, and must find its buffer. */
static __attribute__((noinline)) void *flush_and_take(int window, size_t bytes) {
    if (!mine) mine = adopt();
    struct buffer *buffer = mine;
    for (int i = 0; i <= ORIEL_GLOBALS_WINDOW; i++)
        if (buffer->windows[i]) oriel_mpi_flush_local(i, ORIEL_ANY_PE);
    empty(buffer);
    return take(buffer, window, bytes);
}

void *oriel_stage(const struct oriel_call *call, int window, size_t bytes) {
    struct buffer *buffer = mine;
    bytes = oriel_round_up(bytes ? bytes : 1, PIECE_BYTES);
    if (buffer && buffer->used + bytes <= buffer->limit) return take(buffer, window, bytes);
    if (buffer) {
        bool windows[sizeof buffer->windows];
        memcpy(windows, buffer->windows, sizeof windows);
        for (int i = 0; i <= ORIEL_GLOBALS_WINDOW; i++)
            if (windows[i]) oriel_ping_all_marked(call, i, NULL);
    }
    return flush_and_take(window, bytes);
}

void oriel_staging_reset(void) {
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) empty(buffer);
}
