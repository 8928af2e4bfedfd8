/* What the runtime tells its hooks apart from calls and waits: that it starts, that it ends, and
 * what the program does that is no call. Some events ask a question, and a hook that knows the
 * answer writes it into the event. */
#ifndef ORIEL_BASE_EVENTS_H
#define ORIEL_BASE_EVENTS_H

#include "base/call.h"

#include <stdatomic.h>

enum oriel_event_kind {
    /* The life of the library. It repeats if the program initializes again. */
    ORIEL_EVENT_PREPARE, /* the settings are read, and MPI is about to start; asks for `needs` */
    ORIEL_EVENT_START,   /* collective, at the end of start-up; waits are made for `call` */
    ORIEL_EVENT_STARTED, /* all hooks have started, and the program is about to go on */
    ORIEL_EVENT_UNFINALIZED, /* it exits without shmem_finalize; waits are made for `call` */
    ORIEL_EVENT_STOP,        /* collective, after the last finalize's barrier; the same */

    /* What the program does. */
    ORIEL_EVENT_POINTER_TAKEN, /* shmem_ptr has given it a way into another PE's memory */
    ORIEL_EVENT_NOT_PORTABLE,  /* it relies on an `extension` of the standard */
    ORIEL_EVENT_CONTROL,       /* shmem_pcontrol, with its `level` */
    ORIEL_EVENT_REGION_BEGIN,  /* shmemx_region_begin, with the name in `text` */
    ORIEL_EVENT_REGION_END,
    ORIEL_EVENT_HANDLER_BEGIN, /* a handler will run for a message or a reply from `pe` */
    ORIEL_EVENT_HANDLER_END,   /* the handler of a message from `pe` has returned */
    ORIEL_EVENT_MODULE,        /* code from `oshcc --check` is loaded or unloaded: see `module` */

    /* Time. */
    ORIEL_EVENT_SIMULATED_CLOCK, /* asks for the `clock` of a job that runs in simulated time */

    /* Oriel's own threads. */
    ORIEL_EVENT_THREAD_HOOKS, /* the task library asks for `thread_hooks` */

    /* Errors. A hook may end the job with a better report than the runtime's. */
    ORIEL_EVENT_ERROR,         /* the job is about to fail with the message `text` */
    ORIEL_EVENT_OVERRUN,       /* it is about to fail because a `range` leaves its segment */
    ORIEL_EVENT_NOT_SYMMETRIC, /* it is about to fail because of a `bad_address` */
    ORIEL_EVENT_SOURCE_LINE,   /* asks for the `line` of `site`, which the runtime frees */

    /* From one tool to another. */
    ORIEL_EVENT_DELAYED_PUTS, /* asks to write over the result of `get` what delayed puts will */
    ORIEL_EVENT_LOCK_CALL,    /* a scheduled PE has made that `call` */
    ORIEL_EVENT_DEADLOCK,     /* collective: asks to report that each PE is `blocked` for ever */
    ORIEL_EVENT_SPIN_TRACER,  /* asks for the `spin_tracer` */

    /* Endings. */
    ORIEL_EVENT_GLOBAL_EXIT, /* a PE has called shmem_global_exit; this may come several times */
    ORIEL_EVENT_EXIT,        /* the PE is about to exit with `status`, which a hook may change */
    ORIEL_EVENT_VERDICT,     /* asks for the `verdict`; it may come from a signal handler */
    ORIEL_EVENT_TIMEOUT,     /* the job is being ended from outside: see `timeout` */
};

struct oriel_needs {
    int thread_level;      /* of MPI; a hook may raise it */
    uint64_t heap_bytes;   /* a hook may raise that too */
    bool sigterm_timeout;  /* SIGTERM is to bring ORIEL_EVENT_TIMEOUT */
    bool sigterm_lets_run; /* the thread that it interrupts runs on until a tool holds it */
};

/* `failed` starts as true if a PE on another host has said so. */
struct oriel_verdict {
    bool failed;  /* a tool has found a fault, and let the program run on */
    bool crashed; /* a PE of this host has crashed, so the launcher is about to end the others */
};

struct oriel_timeout {
    const char *cause;
    /* A tool that interrupts a thread calls this on that thread, which keeps it from going on. The
     * thread is let go once the tool says that it runs none of the program's code. */
    void (*hold_thread)(const atomic_bool *is_helper);
};

struct oriel_bad_address {
    const char *argument;
    const void *address;
    const void *local; /* the other buffer of a put or a get; NULL for any other call */
};

struct oriel_event {
    enum oriel_event_kind kind;
    struct oriel_site site;
    union {
        const struct oriel_call *call;
        const struct oriel_transfer *get;
        const char *text;
        char *line;
        struct {
            uint64_t (*for_program)(void), (*for_tools)(void); /* only the first takes time */
        } clock;
        int level, status, pe;
        bool called_here;
        struct oriel_needs needs;
        struct oriel_verdict verdict;
        struct oriel_timeout timeout;
        struct oriel_bad_address bad_address;
        const struct oriel_thread_hooks *thread_hooks;
        const struct oriel_spin_tracer *spin_tracer;
        struct {
            const struct oriel_call *call;
            const struct oriel_polled_word *polls; /* NULL if the PE waits inside that call */
        } blocked;
        struct {
            const char *habit, *advice;
        } extension;
        struct {
            const char *argument;
            struct oriel_place place;
            size_t bytes;
        } range;
        struct {
            struct oriel_module *state;
            bool present;
        } module;
    };
};

#endif
