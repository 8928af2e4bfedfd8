/* What a PE tells the others of itself when the job is ending, and what they may ask of it. */
#ifndef ORIEL_RUNTIME_ENDING_PE_STATUS_H
#define ORIEL_RUNTIME_ENDING_PE_STATUS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum oriel_pe_state {
    ORIEL_PE_UNKNOWN, /* no answer yet */
    ORIEL_PE_WORKING,
    ORIEL_PE_POLLING,       /* its recent calls have only looked at a few words */
    ORIEL_PE_BLOCKED,       /* has long been waiting, and has no thread that works */
    ORIEL_PE_EXITED,        /* makes no more calls, but still serves the others */
    ORIEL_PE_EXIT_HANDLERS, /* runs them for its own shmem_global_exit */
    ORIEL_PE_FLUSHED,       /* may be ended */
    ORIEL_PE_STATES
};

/* The calls of shmem_finalize that a PE has begun. They only grow, so an old reading stays true. */
struct oriel_finalizes {
    _Alignas(8) uint32_t count;
    bool includes_last;
};

struct oriel_pe_status {
    atomic_bool exited, in_exit_handlers, flushed;
    _Atomic uint64_t blocked_until_ns, polls_until_ns;
    _Atomic struct oriel_finalizes finalizes;
};

/* This PE's. It lies in shared memory while host-mates can read it. */
extern struct oriel_pe_status *_Atomic oriel_own_status;

enum oriel_pe_state oriel_pe_state_of(const struct oriel_pe_status *status);

/* What one PE learns of another that it waits for. Zeroed, it says nothing. */
struct oriel_pe_report {
    enum oriel_pe_state state;
    struct oriel_finalizes finalizes;
};

struct oriel_pe_report oriel_pe_report_of(const struct oriel_pe_status *status);

/* In the order in which they can follow each other. */
enum oriel_request_kind {
    ORIEL_REQUEST_STATE,  /* of one PE */
    ORIEL_REQUEST_SURVEY, /* the states of all PEs */
    ORIEL_REQUEST_FLUSH,
    ORIEL_REQUEST_GLOBAL_EXIT, /* a flush, and the profile */
    ORIEL_REQUEST_END_JOB,     /* a flush, and one host-mate acts for a PE that cannot call MPI */
    ORIEL_REQUEST_HALT,        /* stop all threads, and wait to be ended */
};

struct oriel_status_request {
    uint16_t kind, exit_status;
};

/* How long a PE may be silent before it counts as stopped, or as computing with no thread to hear a
 * request. The other limits of an ending derive from it. */
uint64_t oriel_patience_ns(void);

/* How long a PE that ends the job waits for the next PE to flush. */
uint64_t oriel_flush_patience_ns(void);

/* How long a request to halt may take to spread. */
uint64_t oriel_halt_patience_ns(void);

/* Safe on any thread: it makes no MPI call, and so leaves the profile to its caller. */
void oriel_status_obey(struct oriel_status_request request);

/* Waits until the launcher has taken what this PE has written. */
void oriel_let_launcher_read(void);

_Noreturn void oriel_exit_now(int status);

/* Whether the library itself is ending the process, so that exit handling must stand aside. */
extern atomic_bool oriel_being_ended;

#endif
