#include "direct/host_sync.h"

#include "base/job.h"
#include "base/wait.h"
#include "collectives/host_memory.h"
#include "direct/access.h"

#include <sys/mman.h>

/* A team of two meets in one cache line, which then moves once a meeting: a write takes the line
 * with the partner's arrival in it. A word of data rides along. */
struct slip {
    _Atomic uint64_t step; /* the epoch's first step, plus the bytes in `word` or SEE_NOTE */
    _Atomic uint64_t word;
};

/* Meetings alternate between the two notes, so a member can write its next while the others still
 * read its last. Every flag only grows, so a slot needs no clearing between teams. */
struct seat {
    struct oriel_note notes[2];
    struct oriel_note from_slip;           /* the partner's last slip; only the owner looks */
    _Alignas(128) struct slip slips[2][2]; /* by rank and parity, in the first member's seat */
    _Alignas(128) _Atomic uint64_t arrived;
    _Atomic uint64_t released;
};

struct board {
    atomic_bool exiting;
    struct seat seats[];
};

enum { STEPS_PER_EPOCH = 32, SEE_NOTE = STEPS_PER_EPOCH - 1 };

static struct board *board;

static size_t board_bytes(void) {
    return sizeof *board + (size_t)ORIEL_SLOTS * (size_t)oriel_job.host_pes * sizeof(struct seat);
}

bool oriel_board_start(const struct oriel_call *call) {
    board = oriel_host_memory(call, board_bytes());
    return board;
}

void oriel_board_stop(void) {
    if (board) munmap(board, board_bytes());
    board = NULL;
}

bool oriel_board_exists(void) { return board; }

ORIEL_INLINE struct seat *seat_of(const struct oriel_team *team, int rank) {
    int pe = oriel_pe_set_member(&team->members, rank);
    int host_rank = oriel_job.one_host ? pe : oriel_host_rank_of(pe);
    return &board->seats[(size_t)team->slot * (size_t)oriel_job.host_pes + (size_t)host_rank];
}

struct oriel_note *oriel_board_next_note(const struct oriel_team *team, size_t bytes) {
    struct oriel_note *note = &seat_of(team, team->rank)->notes[(team->epoch + 1) % 2];
    note->bytes = bytes;
    return note;
}

const struct oriel_note *oriel_board_note(const struct oriel_team *team, int rank) {
    if (team->members.size == 2 && rank != team->rank) {
        const struct oriel_note *copy = &seat_of(team, team->rank)->from_slip;
        if (copy->bytes != SEE_NOTE) return copy;
    }
    return &seat_of(team, rank)->notes[team->epoch % 2];
}

struct goal {
    const _Atomic uint64_t *flag;
    uint64_t value;
};

static inline bool reached(void *state) {
    const struct goal *goal = state;
    return atomic_load(goal->flag) >= goal->value;
}

ORIEL_INLINE struct slip *slip_of(const struct oriel_team *team, int rank) {
    return &seat_of(team, 0)->slips[rank][team->epoch % 2];
}

ORIEL_INLINE void greet_partner(const struct oriel_team *team) {
    const struct oriel_note *note = &seat_of(team, team->rank)->notes[team->epoch % 2];
    struct slip *mine = slip_of(team, team->rank);
    uint64_t word, step = team->epoch * STEPS_PER_EPOCH;
    memcpy(&word, note->data, sizeof word);
    atomic_store_explicit(&mine->word, word, memory_order_relaxed);
    atomic_store(&mine->step, step + (note->bytes <= sizeof word ? note->bytes : SEE_NOTE));
}

ORIEL_INLINE void await_partner(const struct oriel_call *call, const struct oriel_team *team) {
    struct seat *own = seat_of(team, team->rank);
    const struct slip *theirs = slip_of(team, 1 - team->rank);
    uint64_t step = team->epoch * STEPS_PER_EPOCH;
    oriel_wait_for(call, reached, &(struct goal){&theirs->step, step});
    /* Copied at once, before the partner takes the line for its next meeting. */
    uint64_t word = atomic_load_explicit(&theirs->word, memory_order_relaxed);
    own->from_slip.bytes = atomic_load_explicit(&theirs->step, memory_order_relaxed) - step;
    memcpy(own->from_slip.data, &word, sizeof word);
}

/* Log n rounds, with no line that two PEs write: best when each PE has a core. */
static void disseminate(const struct oriel_call *call, const struct oriel_team *team) {
    int size = team->members.size;
    _Atomic uint64_t *mine = &seat_of(team, team->rank)->notes[team->epoch % 2].step;
    uint64_t step = team->epoch * STEPS_PER_EPOCH;
    oriel_direct_quiet();
    for (int distance = 1; distance < size; distance *= 2, step++) {
        atomic_store_explicit(mine, step, memory_order_release);
        int partner = team->rank >= distance ? team->rank - distance : team->rank - distance + size;
        oriel_wait_for(call, reached, &(struct goal){&oriel_board_note(team, partner)->step, step});
    }
}

/* One round, so each PE needs the core once: best when PEs outnumber cores. */
static void count_in(const struct oriel_call *call, const struct oriel_team *team) {
    struct seat *first = seat_of(team, 0);
    if (atomic_fetch_add(&first->arrived, 1) + 1 < (uint64_t)team->members.size) {
        oriel_wait_for(call, reached, &(struct goal){&first->released, team->epoch});
        return;
    }
    atomic_store_explicit(&first->arrived, 0, memory_order_relaxed);
    atomic_store_explicit(&first->released, team->epoch, memory_order_release);
}

/* Each way has a sequentially consistent step, so that a meeting is also a quiet for PEs and
 * threads that take no part in it. */
void oriel_board_meet(const struct oriel_call *call, struct oriel_team *team) {
    team->epoch++;
    if (team->members.size == 2) {
        greet_partner(team);
        await_partner(call, team);
    } else if (oriel_job.crowded) {
        count_in(call, team);
    } else {
        disseminate(call, team);
    }
}

/* In a larger team the copy would hold up the later rounds of others, so it comes last. */
void oriel_board_meet_copying(const struct oriel_call *call, struct oriel_team *team, void *dest,
                              const void *source, size_t bytes) {
    if (team->members.size != 2) {
        oriel_board_meet(call, team);
        oriel_direct_copy(dest, source, bytes);
        return;
    }
    team->epoch++;
    greet_partner(team);
    oriel_direct_copy(dest, source, bytes);
    await_partner(call, team);
}

void oriel_board_announce_exit(void) {
    if (board) atomic_store(&board->exiting, true);
}

bool oriel_board_exit_announced(void) {
    return board && atomic_load_explicit(&board->exiting, memory_order_relaxed);
}
