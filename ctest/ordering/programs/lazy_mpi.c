/* Makes MPI as slow and disorderly as its standard allows, so that a missing wait shows every time.
 * The variable LAZY says which traffic falls behind the other.
 *
 * windows:  A one-sided operation is held back, with its buffers untouched, until a flush demands
 * it. Those that no flush demands leave newest first. Only atomics on one word keep their order.
 * messages: A probe finds a message only some time after it has arrived. */
#include <mpi.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const double first_delay = 0.0005, next_delay = 0.03, message_delay = 0.002; /* seconds */

enum kind { PUT, GET, ACCUMULATE, FETCH_AND_OP, COMPARE_AND_SWAP };

struct operation {
    struct operation *older;
    enum kind kind;
    MPI_Win window;
    int target, count;
    MPI_Aint at;
    MPI_Datatype type;
    MPI_Op op;
    const void *source, *compare;
    void *result, *copy;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct operation *newest;
static double due;

static bool lazy_messages;

__attribute__((constructor)) static void read_setting(void) {
    const char *setting = getenv("LAZY");
    if (!setting) abort();
    lazy_messages = strcmp(setting, "messages") == 0;
}

static int hold(struct operation operation) {
    struct operation *held = malloc(sizeof *held);
    pthread_mutex_lock(&mutex);
    *held = operation;
    held->older = newest;
    newest = held;
    due = MPI_Wtime() + first_delay;
    pthread_mutex_unlock(&mutex);
    return MPI_SUCCESS;
}

static bool must_follow(const struct operation *later, const struct operation *earlier) {
    return later->kind >= ACCUMULATE && earlier->kind >= ACCUMULATE &&
           later->window == earlier->window && later->target == earlier->target &&
           later->at == earlier->at;
}

/* Performs and completes the operation at `link`, or else the oldest one that it must follow. */
static void release(struct operation **link) {
    for (struct operation **other = &(*link)->older; *other; other = &(*other)->older)
        if (must_follow(*link, *other)) link = other;
    struct operation *o = *link;
    *link = o->older;
    switch (o->kind) {
    case PUT:
        PMPI_Put(o->source, o->count, o->type, o->target, o->at, o->count, o->type, o->window);
        break;
    case GET:
        PMPI_Get(o->result, o->count, o->type, o->target, o->at, o->count, o->type, o->window);
        break;
    case ACCUMULATE:
        PMPI_Accumulate(o->source, o->count, o->type, o->target, o->at, o->count, o->type, o->op,
                        o->window);
        break;
    case FETCH_AND_OP:
        PMPI_Fetch_and_op(o->source, o->result, o->type, o->target, o->at, o->op, o->window);
        break;
    case COMPARE_AND_SWAP:
        PMPI_Compare_and_swap(o->source, o->compare, o->result, o->type, o->target, o->at,
                              o->window);
    }
    PMPI_Win_flush(o->target, o->window);
    free(o->copy);
    free(o);
}

static void copy_source(struct operation *o) {
    int size;
    MPI_Type_size(o->type, &size);
    size_t bytes = (size_t)size * (size_t)o->count;
    if (!o->copy) o->source = o->copy = memcpy(malloc(bytes), o->source, bytes);
}

/* A local flush only has to free the caller's buffers, so what brings nothing back stays held. */
static void flush(int target, MPI_Win window, bool local) {
    pthread_mutex_lock(&mutex);
    for (struct operation **link = &newest; *link;) {
        struct operation *o = *link;
        bool meant = o->window == window && (target == MPI_ANY_SOURCE || o->target == target);
        if (meant && (!local || o->result)) {
            release(link);
            continue;
        }
        if (meant) copy_source(o);
        link = &o->older;
    }
    pthread_mutex_unlock(&mutex);
}

static void release_if_due(void) {
    if (pthread_mutex_trylock(&mutex) != 0) return;
    if (newest && MPI_Wtime() > due) {
        release(&newest);
        due = MPI_Wtime() + next_delay;
    }
    pthread_mutex_unlock(&mutex);
}

int MPI_Put(const void *source, int count, MPI_Datatype type, int target, MPI_Aint at,
            int target_count, MPI_Datatype target_type, MPI_Win window) {
    if (lazy_messages || type != target_type)
        return PMPI_Put(source, count, type, target, at, target_count, target_type, window);
    return hold((struct operation){NULL, PUT, window, target, count, at, type, .source = source});
}

int MPI_Get(void *result, int count, MPI_Datatype type, int target, MPI_Aint at, int target_count,
            MPI_Datatype target_type, MPI_Win window) {
    if (lazy_messages || type != target_type)
        return PMPI_Get(result, count, type, target, at, target_count, target_type, window);
    return hold((struct operation){NULL, GET, window, target, count, at, type, .result = result});
}

int MPI_Accumulate(const void *source, int count, MPI_Datatype type, int target, MPI_Aint at,
                   int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win window) {
    if (!lazy_messages && type == target_type)
        return hold((struct operation){NULL, ACCUMULATE, window, target, count, at, type, op,
                                       .source = source});
    flush(target, window, false);
    return PMPI_Accumulate(source, count, type, target, at, target_count, target_type, op, window);
}

int MPI_Fetch_and_op(const void *source, void *result, MPI_Datatype type, int target, MPI_Aint at,
                     MPI_Op op, MPI_Win window) {
    if (lazy_messages) return PMPI_Fetch_and_op(source, result, type, target, at, op, window);
    return hold((struct operation){NULL, FETCH_AND_OP, window, target, 1, at, type, op, source,
                                   .result = result});
}

int MPI_Compare_and_swap(const void *source, const void *compare, void *result, MPI_Datatype type,
                         int target, MPI_Aint at, MPI_Win window) {
    if (lazy_messages)
        return PMPI_Compare_and_swap(source, compare, result, type, target, at, window);
    return hold((struct operation){NULL, COMPARE_AND_SWAP, window, target, 1, at, type,
                                   .source = source, .compare = compare, .result = result});
}

int MPI_Rget_accumulate(const void *source, int count, MPI_Datatype type, void *result,
                        int result_count, MPI_Datatype result_type, int target, MPI_Aint at,
                        int target_count, MPI_Datatype target_type, MPI_Op op, MPI_Win window,
                        MPI_Request *request) {
    flush(target, window, false);
    return PMPI_Rget_accumulate(source, count, type, result, result_count, result_type, target, at,
                                target_count, target_type, op, window, request);
}

int MPI_Win_flush(int target, MPI_Win window) {
    flush(target, window, false);
    return PMPI_Win_flush(target, window);
}

int MPI_Win_flush_all(MPI_Win window) {
    flush(MPI_ANY_SOURCE, window, false);
    return PMPI_Win_flush_all(window);
}

int MPI_Win_flush_local(int target, MPI_Win window) {
    flush(target, window, true);
    return PMPI_Win_flush_local(target, window);
}

int MPI_Win_flush_local_all(MPI_Win window) {
    flush(MPI_ANY_SOURCE, window, true);
    return PMPI_Win_flush_local_all(window);
}

int MPI_Win_unlock_all(MPI_Win window) {
    flush(MPI_ANY_SOURCE, window, false);
    return PMPI_Win_unlock_all(window);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
    enum { TAGS = 1021 };
    static _Atomic double visible[TAGS]; /* from when, or 0 if no message is waiting */
    release_if_due();
    int code = PMPI_Iprobe(source, tag, comm, found, status);
    if (!lazy_messages) return code;
    _Atomic double *from = &visible[(unsigned)tag % TAGS];
    if (!*found)
        *from = 0;
    else if (*from == 0)
        *from = MPI_Wtime() + message_delay;
    if (*found && MPI_Wtime() < *from) *found = 0;
    return code;
}

int MPI_Test(MPI_Request *request, int *done, MPI_Status *status) {
    release_if_due();
    return PMPI_Test(request, done, status);
}
