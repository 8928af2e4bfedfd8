/* src/base holds what every layer needs: the description of a call (this file), errors, settings,
 * the job, the reach table, hooks, pollers and the one wait loop.
 *
 * - It names no higher layer. Those register hooks, pollers and fatal handlers.
 * - The job, the settings and the segments change only while the library starts or stops, so any
 *   thread may read them. Any thread may wait, poll and report an error.
 *
 * Every call that leaves the inline fast path is checked, described by one of the structures below
 * and handed to oriel_submit, so tasks and the checker see all calls in one place. Each structure
 * starts with an oriel_call, whose kind says which one it is. */
#ifndef ORIEL_BASE_CALL_H
#define ORIEL_BASE_CALL_H

#include "base/types.h"

#include <pthread.h>
#include <stdbool.h>

struct oriel_context;
struct oriel_group;
struct oriel_team;

/* The routine that the user called, and the address that it returns to. */
struct oriel_site {
    const char *routine;
    const void *caller;
};

/* Two return addresses. `program` is NULL unless the thread is in a call of base/forwarding.h. */
struct oriel_forwarding {
    const void *program, *forwarder;
};

enum oriel_call_kind {
    ORIEL_CALL_INIT,       /* a bare oriel_call, used only for start-up's waits */
    ORIEL_CALL_FINALIZE,   /* oriel_finalize_call */
    ORIEL_CALL_TRANSFER,   /* oriel_transfer */
    ORIEL_CALL_ATOMIC,     /* oriel_atomic */
    ORIEL_CALL_ORDER,      /* oriel_order */
    ORIEL_CALL_CONDITION,  /* oriel_condition */
    ORIEL_CALL_LOCK,       /* oriel_lock_call */
    ORIEL_CALL_COLLECTIVE, /* oriel_collective */
    ORIEL_CALL_HEAP,       /* oriel_heap_call */
    ORIEL_CALL_TEAM,       /* oriel_team_call */
    ORIEL_CALL_CONTEXT,    /* oriel_context_call */
    ORIEL_CALL_MESSAGE,    /* oriel_message_call */
    ORIEL_CALL_TASKS,      /* a bare oriel_call, used only for workers' waits */
};

struct oriel_call {
    enum oriel_call_kind kind;
    uint16_t next_hook;
    /* Made by an active message's handler. This, `thread` and `task` are set only if a hook is
     * attached. */
    bool by_handler;
    struct oriel_site site;
    void (*perform)(struct oriel_call *call); /* does the work, past all hooks */
    pthread_t thread;
    const void *task; /* NULL unless a task, or the main program among tasks, made it */
};

enum oriel_mode { ORIEL_BLOCKING, ORIEL_NONBLOCKING };

enum oriel_segment_id {
    ORIEL_HEAP,
    ORIEL_GLOBALS,
    ORIEL_CONSTANTS, /* read-only and the same on every PE, so always read locally */
};

/* A symmetric address in the form that means the same on every PE. */
struct oriel_place {
    enum oriel_segment_id segment;
    size_t offset;
};

enum oriel_route { ORIEL_ROUTE_DIRECT, ORIEL_ROUTE_CHANNEL, ORIEL_ROUTE_WINDOW, ORIEL_ROUTES };

/* One end of a remote access. */
struct oriel_target {
    struct oriel_context *context;
    int pe;              /* in SHMEM_TEAM_WORLD */
    const void *address; /* as the caller gave it */
    struct oriel_place place;
};

enum oriel_amo {
    ORIEL_AMO_FETCH,
    ORIEL_AMO_SWAP,
    ORIEL_AMO_COMPARE_SWAP,
    ORIEL_AMO_ADD,
    ORIEL_AMO_AND,
    ORIEL_AMO_OR,
    ORIEL_AMO_XOR,
    ORIEL_AMO_ADD_REAL, /* of a float or a double, as the size says */
};

struct oriel_atomic {
    struct oriel_call call;
    struct oriel_target target;
    enum oriel_amo op;
    oriel_type type;
    uint64_t operand, compare;
    void *fetch;          /* takes the old value; NULL for an atomic that fetches nothing */
    enum oriel_mode mode; /* non-blocking when fetch is NULL */
};

enum oriel_direction { ORIEL_PUT, ORIEL_GET };

/* A contiguous transfer is one block. An empty one has none, and no valid place. */
struct oriel_transfer {
    struct oriel_call call;
    struct oriel_target target;
    enum oriel_direction direction;
    enum oriel_mode mode;
    void *local;
    size_t block_bytes, blocks;
    size_t remote_stride, local_stride; /* in bytes */
    size_t element_bytes;
    struct oriel_atomic *signal; /* follows the data; NULL for most transfers */
};

struct oriel_order {
    struct oriel_call call;
    enum { ORIEL_FENCE, ORIEL_QUIET, ORIEL_PE_QUIET } op;
    struct oriel_context *context;
    const int *pes; /* for ORIEL_PE_QUIET, numbered in the context's team */
    size_t pe_count;
};

enum oriel_quantifier { ORIEL_ALL, ORIEL_ANY, ORIEL_SOME };

/* A wait or a test. One word is ORIEL_ALL with a count of 1; shmem_signal_fetch is a test that
 * always holds. */
struct oriel_condition {
    struct oriel_call call;
    enum oriel_mode mode;
    enum oriel_quantifier quantifier;
    oriel_type type;
    const void *words;
    struct oriel_place place;
    size_t count;
    const int *status;
    int cmp;
    uint64_t value;
    const void *values; /* NULL unless each word has its own */
    size_t *indices;
    size_t cursor;
    bool cursor_given; /* a hook has chosen the word at which the search for any starts */
    size_t result;     /* ALL: whether it holds; ANY: an index or SIZE_MAX; SOME: how many hold */
    uint64_t seen;     /* the last word that was read */
};

enum oriel_lock_op { ORIEL_LOCK_SET, ORIEL_LOCK_TEST, ORIEL_LOCK_CLEAR };

struct oriel_lock_call {
    struct oriel_call call;
    enum oriel_lock_op op;
    void *lock;
    size_t bytes; /* those of a long, or of Fortran's INTEGER */
    struct oriel_place place;
    struct oriel_context *context; /* the default context, which clearing a lock quiets */
    bool acquired;
};

enum oriel_collective_op {
    ORIEL_SYNC,
    ORIEL_BARRIER,
    ORIEL_BROADCAST,
    ORIEL_COLLECT,
    ORIEL_FCOLLECT,
    ORIEL_ALLTOALL,
    ORIEL_REDUCE,
    ORIEL_INSCAN,
    ORIEL_EXSCAN,
};

enum oriel_operator {
    ORIEL_OP_AND,
    ORIEL_OP_OR,
    ORIEL_OP_XOR,
    ORIEL_OP_MAX,
    ORIEL_OP_MIN,
    ORIEL_OP_SUM,
    ORIEL_OP_PROD,
};

struct oriel_collective {
    struct oriel_call call;
    enum oriel_collective_op op;
    struct oriel_group *group; /* of a team or an active set */
    void *dest;
    const void *source;
    struct oriel_place source_place, dest_place;
    size_t count; /* elements; for all-to-all, to each PE */
    oriel_type type;
    enum oriel_operator reduction;
    int root;
    size_t dest_stride, source_stride; /* all-to-all, in elements */
    const long *sync;                  /* an active set's pSync; NULL for a team */
    size_t collected;                  /* collect: the elements that dest received */
};

struct oriel_heap_call {
    struct oriel_call call;
    enum { ORIEL_MALLOC, ORIEL_CALLOC, ORIEL_ALIGN, ORIEL_REALLOC, ORIEL_FREE } op;
    void *block;
    size_t size; /* in bytes; calls of size 0 and frees of NULL are submitted too */
    size_t alignment;
    long hints;
    void *result;
};

struct oriel_team_call {
    struct oriel_call call;
    enum { ORIEL_SPLIT_STRIDED, ORIEL_SPLIT_2D, ORIEL_SPLIT_COLOR, ORIEL_TEAM_DESTROY } op;
    struct oriel_team *team; /* the parent, or the team to destroy */
    int start, stride, size; /* as given, so perhaps no valid triplet */
    int xrange;
    int color, key; /* a negative color joins no team */
    int num_contexts[2];
    struct oriel_team *made[2]; /* the new team, or the x and y teams; NULL for non-members */
    bool failed;
};

struct oriel_context_call {
    struct oriel_call call;
    enum {
        ORIEL_CONTEXT_CREATE,
        ORIEL_CONTEXT_DESTROY,
        ORIEL_SESSION_START,
        ORIEL_SESSION_STOP
    } op;
    struct oriel_group *group;
    long options;
    struct oriel_context *context; /* for a creation, the result or NULL */
};

struct oriel_message {
    int id;
    const void *payload;
    size_t bytes;
};

/* A reply has no such call: it is sent when its handler returns. */
struct oriel_message_call {
    struct oriel_call call;
    enum {
        ORIEL_MESSAGE_REGISTER,
        ORIEL_MESSAGE_SEND,
        ORIEL_MESSAGE_POLL,
        ORIEL_MESSAGE_QUIET,
        ORIEL_MESSAGE_BARRIER, /* performing it submits drains and barriers */
        ORIEL_MESSAGE_DRAIN,   /* collective */
    } op;
    bool found_messages;          /* the result of a drain */
    struct oriel_message message; /* registering fills in the id */
    int pe;                       /* the target; for a quiet, the PE that it is waiting for */
    void (*handler)(const void *payload, size_t bytes, int pe, void *state);
    void *state;
};

static inline bool oriel_is_message_barrier(const struct oriel_call *call) {
    return call->kind == ORIEL_CALL_MESSAGE &&
           ((const struct oriel_message_call *)call)->op == ORIEL_MESSAGE_BARRIER;
}

/* Performing it is a barrier. Hooks hear of the shutdown afterwards, through `stop`. */
struct oriel_finalize_call {
    struct oriel_call call;
    bool repeated; /* the library repeats the call if handlers made new work during the last one */
    bool last;
    /* If `may_postpone`, a hook may set `postponed` instead of passing the call on. The call then
     * comes again when the process exits with 0. */
    bool may_postpone, postponed;
};

/* False for a size of 0 or a free of NULL, which do nothing and wait for nobody. */
static inline bool oriel_heap_call_is_collective(const struct oriel_heap_call *call) {
    return call->block || call->size;
}

/* The operations that a call completes. */
struct oriel_quiet_set {
    const struct oriel_context *context; /* those of this context, unless it is NULL */
    const int *pes;                      /* if not NULL, only those to these PEs of its team */
    size_t pe_count;
    const struct oriel_team *team; /* those of all this team's contexts, unless it is NULL */
    bool all_contexts;
};

static inline struct oriel_quiet_set oriel_call_quiets(const struct oriel_call *call,
                                                       const struct oriel_context *ctx_default) {
    const struct oriel_order *order = (const void *)call;
    const struct oriel_context_call *on_context = (const void *)call;
    const struct oriel_team_call *on_team = (const void *)call;
    struct oriel_quiet_set set = {0};
    switch (call->kind) {
    case ORIEL_CALL_ORDER:
        if (order->op != ORIEL_FENCE)
            set = (struct oriel_quiet_set){
                .context = order->context, .pes = order->pes, .pe_count = order->pe_count};
        break;
    case ORIEL_CALL_CONTEXT:
        if (on_context->op == ORIEL_CONTEXT_DESTROY) set.context = on_context->context;
        break;
    case ORIEL_CALL_TEAM:
        if (on_team->op == ORIEL_TEAM_DESTROY) set.team = on_team->team;
        break;
    case ORIEL_CALL_LOCK:
        if (((const struct oriel_lock_call *)call)->op == ORIEL_LOCK_CLEAR)
            set.context = ctx_default;
        break;
    case ORIEL_CALL_COLLECTIVE:
        if (((const struct oriel_collective *)call)->op == ORIEL_BARRIER) set.context = ctx_default;
        break;
    case ORIEL_CALL_HEAP:
        if (oriel_heap_call_is_collective((const void *)call)) set.context = ctx_default;
        break;
    case ORIEL_CALL_FINALIZE:
        set.context = ctx_default;
        set.all_contexts = ((const struct oriel_finalize_call *)call)->last;
        break;
    default: break;
    }
    return set;
}

#endif
