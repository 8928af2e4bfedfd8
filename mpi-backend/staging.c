#include "mpi-backend/staging.h"

#include "base/errors.h"
#include "base/limits.h"
#include "mpi-backend/rma.h"
#include "platform/platform.h"

#include <pthread.h>
#include <stdatomic.h>

/* Every operation takes a piece, which bounds how many MPI has to hold. */
enum { BUFFER_BYTES = 64 << 10, PIECE_BYTES = 32 };

/* A buffer outlives its thread, whose operations may be unfinished, and then serves another. */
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

void *oriel_stage(int window, size_t bytes) {
    if (!mine) mine = adopt();
    struct buffer *buffer = mine;
    bytes = oriel_round_up(bytes ? bytes : 1, PIECE_BYTES);
    if (buffer->used + bytes > buffer->limit) {
        for (int i = 0; i <= ORIEL_GLOBALS_WINDOW; i++)
            if (buffer->windows[i]) oriel_mpi_flush_local(i, ORIEL_ANY_PE);
        empty(buffer);
    }
    buffer->windows[window] = true;
    buffer->used += bytes;
    return buffer->bytes + buffer->used - bytes;
}

void oriel_staging_reset(void) {
    for (struct buffer *buffer = buffers; buffer; buffer = buffer->next) empty(buffer);
}
