/* What is remembered of past accesses to one PE's memory. A history lies in memory that the PE's
 * host shares, and has its own lock.
 *
 * Each four bytes have a cell, which names a state. A state is a list of entries that never
 * changes, so all the cells of a long transfer share one. An entry points to the record of the
 * operation that made it. What no cell leads to any more is garbage. */
#ifndef ORIEL_TOOLS_CHECK_RACES_HISTORY_H
#define ORIEL_TOOLS_CHECK_RACES_HISTORY_H

#include "base/spin_lock.h"
#include "tools/check/instrumented_module.h"
#include "tools/check/races/clock.h"
#include "tools/common/runtime.h"
#include "tools/common/symbols/call_stack.h"

typedef uint32_t oriel_record_index; /* within one history; 0 is none */
typedef uint64_t oriel_record_id;    /* the same for holders that garbage collection cannot see */

/* Cells hold 0 at first. Poison marks memory that the program does not own. */
enum { ORIEL_POISON = 1, ORIEL_FIRST_STATE };

/* Constants need no cells. In their place is some private memory: see private_cells.h. */
#define ORIEL_PRIVATE ORIEL_CONSTANTS

enum {
    ORIEL_SHARED_STACK_BYTES = 8 << 20,
    ORIEL_PRIVATE_BYTES = ORIEL_SHARED_STACK_BYTES + (4 << 20),
    ORIEL_CELL_PAGE = 4096,
    ORIEL_CHAINS = 16,
    ORIEL_MAILBOXES = 64,
    ORIEL_ROUTINES = 4096,
    ORIEL_ROUTINE_BYTES = 64,
    ORIEL_RECENT_BITS = 8,
    ORIEL_STATE_CACHE_BITS = 10,
    ORIEL_TRANSITIONS = 512,
    ORIEL_MILESTONES = 1024,
    ORIEL_FLAG_WRITES = 4,
};

enum oriel_access_kind {
    ORIEL_ACCESS_READ,
    ORIEL_ACCESS_WRITE,
    ORIEL_ACCESS_ATOMIC_READ,
    ORIEL_ACCESS_ATOMIC_WRITE,
    ORIEL_ACCESS_LOCK_HOLD,
    ORIEL_ACCESS_LOCK_RELEASE,
};

/* One end of a call, or a load or a store. It has no padding, so it is compared as bytes. */
struct oriel_operation {
    oriel_epoch issued;
    oriel_stack_id stack;
    uint64_t fences;         /* on its context before it */
    oriel_record_id payload; /* for a signal, its data */
    oriel_record_id arrival; /* for the source of a non-blocking put, its record at the target */
    uint32_t context;        /* 0 for none */
    uint32_t milestone;      /* the number of its PE's latest; 0 for none */
    int16_t pe, target;
    uint16_t routine; /* in the history of `pe` */
    uint16_t type;    /* of an atomic */
    uint8_t kind;
    bool at_target;   /* not the call's local buffer */
    bool complete;    /* by the time its routine returns */
    bool obeys_fence; /* so whoever sees it arrive is ordered after all that came before */
    bool shared_domain;
    bool by_cpu;   /* the program's own load, store or C11 atomic */
    bool alone;    /* needs a record of its own */
    bool one_word; /* it moves at most eight bytes */
};

static inline bool oriel_is_read(const struct oriel_operation *operation) {
    return operation->kind == ORIEL_ACCESS_READ || operation->kind == ORIEL_ACCESS_ATOMIC_READ;
}

static inline bool oriel_is_atomic(const struct oriel_operation *operation) {
    return operation->kind == ORIEL_ACCESS_ATOMIC_READ ||
           operation->kind == ORIEL_ACCESS_ATOMIC_WRITE;
}

static inline bool oriel_is_lock_use(const struct oriel_operation *operation) {
    return operation->kind == ORIEL_ACCESS_LOCK_HOLD ||
           operation->kind == ORIEL_ACCESS_LOCK_RELEASE;
}

/* The actors that have seen an operation arrive. Only two are kept. Once there are more, any actor
 * that knows of the operation is taken to know that it has arrived. */
struct oriel_observers {
    oriel_epoch epochs[2];
};

/* What the actor of a write had done with the same bytes before. It serves only to explain races.
 */
struct oriel_prelude {
    oriel_stack_id read; /* it had read them there since its last milestone, or 0 */
    bool wrote;          /* it had written them, and then fenced, signaled or synchronized */
};

/* One operation, or several from one line with no synchronization between them. */
struct oriel_access_record {
    struct oriel_operation operation;
    struct oriel_prelude prelude;
    oriel_time completed; /* its PE's count of quiets; 0 until then */
    struct oriel_observers by_signal, by_fence;
    uint32_t serial; /* 0 while free */
    uint32_t clock;  /* where the issuer's clock is kept; 0 for a read, which orders nothing */
    oriel_record_index previous;        /* in its chain, or in the list of free records */
    oriel_record_index behind_fence;    /* none after this one in its chain is fenced before it */
    oriel_record_index next_incomplete; /* in its chain */
    oriel_record_index earlier_signal;  /* the signal whose entry this one's replaced */
    bool live;                          /* during garbage collection */
};

/* A chain lists the operations that one PE has issued on a context, and that were not complete when
 * their call returned. A quiet, or the arrival of a later fenced operation, walks it. Several
 * contexts may share a chain. */
struct oriel_chain {
    oriel_record_index last, incomplete;
};

struct oriel_shadow_entry {
    oriel_record_index record;
    uint32_t bytes;                   /* a bit for each */
    struct oriel_observers observers; /* at this cell alone, since a record may cover many */
};

/* A state is a header followed by its entries. */
union oriel_state_part {
    struct {
        uint32_t count;
        oriel_cell moved_to;
    } header;
    struct oriel_shadow_entry entry;
};

/* A change of state that has been checked and found free of races. Clocks only advance, so it need
 * not be checked again. */
struct oriel_transition {
    oriel_record_index record;
    oriel_cell from, to;
    unsigned key;
};

/* A write that a word's cell remembers. */
struct oriel_flag_write {
    oriel_stack_id stack;
    uint32_t serial; /* of its record, so a later write to this history has a higher one */
    uint32_t milestone;
    int pe;
};

/* A call in which a PE has synchronized. Reports say with these where each side of a race was. */
struct oriel_milestone {
    enum { ORIEL_PASSED_COLLECTIVE = 1, ORIEL_PASSED_WAIT, ORIEL_TOOK_LOCK, ORIEL_LEFT_LOCK } kind;
    uint32_t number;
    uint32_t ordinal;  /* among the PE's calls of this routine; 0 for a test */
    uint32_t barriers; /* that the PE has passed, this one included */
    uint16_t routine;
    oriel_stack_id stack;
    struct oriel_place place; /* of the lock, or of the words of a wait */
    size_t bytes;
    uint64_t value;     /* that a wait compares with */
    size_t write_count; /* of the other PEs' writes that a wait has seen */
    struct oriel_flag_write writes[ORIEL_FLAG_WRITES];
};

/* A line has put to the same place again, and its PE had not heard from the place's owner between.
 */
struct oriel_overwrite {
    _Atomic oriel_stack_id stack; /* 0 for none */
    struct oriel_place place;
    int pe;
};

/* Garbage is collected when `used` reaches `limit`. */
struct oriel_pool {
    uint32_t used, limit, capacity;
};

struct oriel_history_header {
    _Alignas(64) struct oriel_spin_lock lock;
    struct oriel_pool records, states, clock_words;
    oriel_record_index fresh_record, free_record;
    uint32_t serial;
    _Atomic oriel_cell first_state, next_state;
    uint64_t seed;    /* of the salts: cached transitions outlive shmem_finalize */
    bool overflowed;  /* a state has grown too long */
    atomic_bool lost; /* accesses that still mattered have been forgotten */
    struct oriel_cache_keys keys[ORIEL_MOST_SLOTS];
    oriel_record_index recent_records[1 << ORIEL_RECENT_BITS];
    oriel_cell recent_states[1 << ORIEL_STATE_CACHE_BITS];
    struct oriel_transition transitions[ORIEL_TRANSITIONS];
    char routines[ORIEL_ROUTINES][ORIEL_ROUTINE_BYTES];
    uint32_t calls[ORIEL_ROUTINES]; /* of those that are milestones */
    struct oriel_overwrite last_overwrite;
    _Atomic uint32_t last_milestone;
    _Atomic oriel_epoch last_swap; /* by this PE, which may have taken a lock of its own making */
    struct oriel_milestone milestones[ORIEL_MILESTONES]; /* a ring */
};

/* Where this process maps the parts of a history. */
struct oriel_history {
    struct oriel_history_header *header;
    struct oriel_access_record *records;
    union oriel_state_part *states;
    uint64_t *clock_words;
    struct oriel_chain *chains; /* ORIEL_CHAINS for each PE */
    struct oriel_shadow_entry *scratch;
    struct oriel_clock *forgotten; /* all that lost records knew */
    char *mailboxes;
    oriel_cell *cells[3];
    size_t cell_pages;
    _Atomic uint8_t *page_is_used;
};

struct oriel_host_flags {
    atomic_uchar unseen;
    atomic_bool pointers_taken; /* some PE has a shmem_ptr to another */
};

/* NULL while races are not looked for. */
extern struct oriel_host_flags *oriel_host_flags;

/* By PE. Those of other hosts have no header. */
extern struct oriel_history *oriel_histories;

/* Collective. Returns false if some host has no room. */
bool oriel_histories_start(const struct oriel_call *call);

/* With `keep_mapped`, for instrumented threads that may still read cells, leaves blank pages. */
void oriel_histories_stop(bool keep_mapped);

/* Enters the name in this PE's history. */
uint16_t oriel_routine_index(const char *routine);

static inline struct oriel_history *oriel_own_history(void) {
    return &oriel_histories[oriel_runtime.job->pe];
}

/* The cell that holds the place's first byte. */
static inline oriel_cell *oriel_cells(const struct oriel_history *history,
                                      struct oriel_place place) {
    return history->cells[place.segment] + place.offset / sizeof(oriel_cell);
}

/* Must come before a state is put in blank cells, so that garbage collection looks at them. */
void oriel_cells_use(const struct oriel_history *history, const oriel_cell *cells, size_t count);

/* Drops the transitions that instrumented code has cached for a slot of the history's PE. */
void oriel_history_invalidate(const struct oriel_history *history, int slot);

/* All that follows needs the history's lock. Nothing may wait while it holds that. */

/* Whether garbage must be collected before the next record or state is added. */
bool oriel_history_is_full(const struct oriel_history *history);

/* Keeps a copy of the clock, unless that is NULL. */
oriel_record_index oriel_record_add(const struct oriel_history *history,
                                    const struct oriel_operation *operation,
                                    const struct oriel_clock *clock);

static inline oriel_record_id oriel_record_id_of(const struct oriel_history *history,
                                                 oriel_record_index index) {
    return (uint64_t)history->records[index].serial << 32 | index;
}

static inline uint32_t oriel_record_serial(oriel_record_id id) { return id >> 32; }

/* NULL if it is gone. */
struct oriel_access_record *oriel_record_find(const struct oriel_history *history,
                                              oriel_record_id id);

static inline struct oriel_clock *oriel_record_clock(const struct oriel_history *history,
                                                     const struct oriel_access_record *record) {
    return (struct oriel_clock *)(history->clock_words + record->clock);
}

/* The cell's state, or 0 if it has none that is remembered. */
static inline oriel_cell oriel_state_in(const struct oriel_history *history, oriel_cell cell) {
    oriel_cell state = cell % ORIEL_STATES;
    return state - history->header->first_state < history->header->states.used ? state : 0;
}

/* Copies out the entries, and counts them. The array has room for one more, and lasts until the
 * next call. */
struct oriel_shadow_entry *oriel_state_read(const struct oriel_history *history, oriel_cell state,
                                            size_t *count);
oriel_cell oriel_state_add(const struct oriel_history *history,
                           const struct oriel_shadow_entry *entries, size_t count);

/* The joined clocks that `sender` had when it sent MPI messages to the history's PE. Several
 * senders may share a mailbox, which only adds order. */
struct oriel_clock *oriel_mailbox(const struct oriel_history *history, int sender);

/* Forgets all records and states, and starts the pools over so that they touch no new memory. */
void oriel_history_clear(const struct oriel_history *history);

/* After a garbage collection, or to clear: states start at `first`, and fill `used` parts. */
void oriel_history_renumber(const struct oriel_history *history, oriel_cell first, uint32_t used);

#endif
