#include "tools/simulate/turns.h"

#include "platform/process_exit.h"
#include "tools/common/runtime.h"

#include <sys/mman.h>

enum { NOBODY = -1, SERVE_NS = 100000, LOOK_FOR_EXIT_NS = 50000000 };

enum phase { SCHEDULED, DEADLOCKED, RELEASED };

struct pe {
    _Alignas(64) _Atomic uint32_t calls_to_wake;
    _Atomic enum oriel_turn_state state;
    _Atomic uint64_t due;
    uint64_t delivery_due;
    _Atomic uint64_t spins_until_change; /* the number of that change */
    uint64_t awaited, since; /* the lock or group, and the step at which the wait began */
    int winners[2];          /* this PE's share of the tournament tree */
};

static struct table {
    struct oriel_spin_lock lock;
    _Atomic enum phase phase;
    atomic_int holder;
    atomic_int in_collective, collective_size, away, confirmations;
    int finished, awaiting_locks;
    uint64_t program_steps;
    bool rechecked; /* since the program last ran, every waiter has looked at its words again */
    _Atomic uint64_t steps, changes;
    atomic_uint inexact_reasons;
    atomic_bool given_up;
    struct pe pes[];
} * table;

static const struct oriel_policy *policy;
static struct pe *own;
static int my_pe, npes;

static size_t table_bytes(void) { return sizeof *table + (size_t)npes * sizeof *table->pes; }

static uint64_t next_due(int pe) {
    const struct pe *entry = &table->pes[pe];
    uint64_t due = entry->state == ORIEL_RUNNABLE ? entry->due : ORIEL_NEVER;
    return due < entry->delivery_due ? due : entry->delivery_due;
}

/* Node npes + pe is a leaf, and each node above holds the PE that is due first below it. */
static int *winner_at(int node) { return &table->pes[node / 2].winners[node % 2]; }

static void replay_match(int node) {
    int a = *winner_at(2 * node), b = *winner_at(2 * node + 1);
    uint64_t a_due = next_due(a), b_due = next_due(b);
    *winner_at(node) = a_due < b_due || (a_due == b_due && a < b) ? a : b;
}

static void reorder(int pe) {
    for (int node = (npes + pe) / 2; node > 0; node /= 2) replay_match(node);
}

static void wake(int pe) {
    table->pes[pe].calls_to_wake++;
    if (pe != my_pe) oriel_platform_wake(&table->pes[pe].calls_to_wake);
}

static void enter_phase(enum phase phase) {
    table->phase = phase;
    for (int pe = 0; pe < npes; pe++) wake(pe);
    oriel_platform_wake(&own->calls_to_wake); /* the caller may be another of this PE's threads */
}

static void unblock(int pe, uint64_t now) {
    struct pe *entry = &table->pes[pe];
    entry->due = policy->woken(entry->due, now);
    entry->state = ORIEL_RUNNABLE;
    reorder(pe);
}

static void recheck_waiters(void) {
    uint64_t first = next_due(*winner_at(1)), now = first == ORIEL_NEVER ? own->due : first;
    for (int pe = 0; pe < npes; pe++)
        if (table->pes[pe].state == ORIEL_AWAITS_WRITE) unblock(pe, now);
    table->rechecked = true;
}

static int choose_holder(void) {
    if (++table->steps % ((uint64_t)ORIEL_STEPS_A_RECHECK * npes) == 0) recheck_waiters();
    if (next_due(*winner_at(1)) == ORIEL_NEVER && !table->rechecked) recheck_waiters();
    int first = *winner_at(1);
    if (next_due(first) == ORIEL_NEVER) {
        if (!table->away && table->phase == SCHEDULED)
            enter_phase(table->finished == npes ? RELEASED : DEADLOCKED);
        return NOBODY;
    }
    bool keeps =
        next_due(my_pe) != ORIEL_NEVER && next_due(my_pe) - next_due(first) < policy->lookahead;
    return keeps && table->holder == my_pe ? my_pe : first;
}

/* The next holder is woken after the unlocking, since it needs the lock first of all. */
static void pass_turn_and_unlock(void) {
    int next = NOBODY;
    if (!table->in_collective && (table->holder == my_pe || table->holder == NOBODY))
        table->holder = next = choose_holder();
    oriel_spin_unlock(&table->lock);
    if (next != NOBODY) wake(next);
}

/* A sleeper must wake by itself where nothing else would serve other PEs' requests, hear of a
 * global exit for the profile, or see that its turn has come. */
static uint64_t longest_sleep_ns(void) {
    const struct oriel_job *job = oriel_runtime.job;
    if ((job->polls_mpi && !job->served) || !oriel_platform_wakes_other_processes())
        return SERVE_NS;
    return oriel_runtime.settings->profile.given ? LOOK_FOR_EXIT_NS : 0;
}

static void sleep_until(bool (*ready)(void)) {
    for (uint64_t limit_ns = longest_sleep_ns();;) {
        uint32_t seen = own->calls_to_wake;
        if (ready()) return;
        oriel_platform_sleep_on(&own->calls_to_wake, seen, limit_ns);
        if (own->calls_to_wake != seen) continue;
        oriel_runtime.progress();
        oriel_runtime.prepare_sleep(0);
    }
}

static void set_state(enum oriel_turn_state state, uint64_t awaited) {
    table->away += (state == ORIEL_AWAY) - (own->state == ORIEL_AWAY);
    table->finished += state == ORIEL_FINISHED;
    table->in_collective -= own->state == ORIEL_IN_COLLECTIVE;
    own->state = state;
    own->awaited = awaited;
    own->since = table->steps;
    reorder(my_pe);
}

/* What the PE needs next. It enters the table only as the turn is passed on, in one step. */
static struct request {
    bool is_new;
    enum oriel_turn_state state;
    uint64_t due, awaited;
    const struct oriel_group *group;
} request;

void oriel_turns_run_at(uint64_t due) {
    request = (struct request){true, ORIEL_RUNNABLE, .due = due};
}

void oriel_turns_block(enum oriel_turn_state state) {
    request = (struct request){true, state, .due = own->due};
}

static uint64_t key_of_lock(struct oriel_place lock) { return lock.offset << 2 | lock.segment; }

void oriel_turns_block_on_lock(struct oriel_place lock) {
    oriel_turns_block(ORIEL_AWAITS_UNLOCK);
    request.awaited = key_of_lock(lock);
}

/* Groups with the same tag have no member in common. */
void oriel_turns_arrive(const struct oriel_group *group) {
    oriel_turns_block(ORIEL_AWAITS_ARRIVALS);
    request.awaited = (uint64_t)group->tag << 32 | (uint64_t)oriel_group_member(group, 0);
    request.group = group;
}

static void start_collective_if_all_arrived(const struct oriel_group *group) {
    int size = group->members.size;
    uint64_t last_arrival = own->due;
    for (int rank = 0; rank < size; rank++) {
        const struct pe *member = &table->pes[oriel_group_member(group, rank)];
        if (member->state != ORIEL_AWAITS_ARRIVALS || member->awaited != own->awaited) return;
        last_arrival = policy->woken(last_arrival, member->due);
    }
    table->holder = NOBODY;
    table->in_collective = table->collective_size = size;
    for (int rank = 0; rank < size; rank++) {
        struct pe *member = &table->pes[oriel_group_member(group, rank)];
        member->due = policy->woken(member->due, last_arrival);
        member->state = ORIEL_IN_COLLECTIVE;
    }
    for (int rank = 0; rank < size; rank++) wake(oriel_group_member(group, rank));
}

static void submit_request(void) {
    request.is_new = false;
    table->changes += own->state == ORIEL_AWAY;
    if (request.state == ORIEL_RUNNABLE) {
        table->rechecked = false;
        table->program_steps++;
    }
    table->awaiting_locks += request.state == ORIEL_AWAITS_UNLOCK;
    own->due = request.due;
    set_state(request.state, request.awaited);
    if (request.group) start_collective_if_all_arrived(request.group);
}

static bool has_something_to_do(void) {
    return table->holder == my_pe || own->state == ORIEL_IN_COLLECTIVE || table->phase != SCHEDULED;
}

enum oriel_turn oriel_turns_await(uint64_t delivery_due) {
    oriel_tool_lock(&table->lock);
    own->delivery_due = delivery_due;
    if (request.is_new)
        submit_request();
    else
        reorder(my_pe);
    pass_turn_and_unlock();
    sleep_until(has_something_to_do);
    if (table->phase != SCHEDULED)
        return table->phase == DEADLOCKED ? ORIEL_TURN_DEADLOCK : ORIEL_TURN_RELEASED;
    bool runs = own->state == ORIEL_IN_COLLECTIVE ||
                (own->state == ORIEL_RUNNABLE && own->due < delivery_due);
    return runs ? ORIEL_TURN_RUN : ORIEL_TURN_DELIVER;
}

void oriel_turns_go_away(void) {
    oriel_tool_lock(&table->lock);
    own->delivery_due = ORIEL_NEVER;
    table->rechecked = false;
    set_state(ORIEL_AWAY, 0);
    pass_turn_and_unlock();
}

static void unblock_if(int pe, enum oriel_turn_state state, uint64_t now) {
    oriel_tool_lock(&table->lock);
    if (table->pes[pe].state == state) unblock(pe, now);
    oriel_spin_unlock(&table->lock);
}

void oriel_turns_wrote_to(int pe, uint64_t now) { unblock_if(pe, ORIEL_AWAITS_WRITE, now); }

void oriel_turns_delivered(uint64_t now) { unblock_if(my_pe, ORIEL_AWAITS_DELIVERY, now); }

/* Locks serve their waiters in the order of arrival. */
void oriel_turns_unlocked(struct oriel_place lock, uint64_t now) {
    oriel_tool_lock(&table->lock);
    int first = NOBODY;
    for (int pe = 0; table->awaiting_locks && pe < npes; pe++) {
        const struct pe *entry = &table->pes[pe];
        if (entry->state == ORIEL_AWAITS_UNLOCK && entry->awaited == key_of_lock(lock) &&
            (first == NOBODY || entry->since < table->pes[first].since))
            first = pe;
    }
    table->awaiting_locks -= first != NOBODY;
    if (first != NOBODY) unblock(first, now);
    oriel_spin_unlock(&table->lock);
}

void oriel_turns_count_change(void) { table->changes++; }

uint64_t oriel_turns_changes(void) { return table->changes; }

static bool spins(const struct pe *entry) { return entry->spins_until_change > table->changes; }

bool oriel_turns_spins(void) { return spins(own); }

void oriel_turns_mark_spinning(uint64_t changes) {
    oriel_tool_lock(&table->lock);
    own->spins_until_change = changes + 1;
    bool stuck = table->phase == SCHEDULED && !table->in_collective && !table->away;
    for (int pe = 0; pe < npes; pe++)
        stuck &= next_due(pe) == ORIEL_NEVER ||
                 (spins(&table->pes[pe]) && table->pes[pe].delivery_due == ORIEL_NEVER);
    if (stuck) enter_phase(DEADLOCKED);
    oriel_spin_unlock(&table->lock);
}

static int confirmations_needed;

static bool is_confirmed(void) { return table->confirmations >= confirmations_needed; }

static bool deadlock_is_decided(void) { return is_confirmed() || table->phase == RELEASED; }

bool oriel_turns_confirm_deadlock(void) {
    confirmations_needed += npes;
    if (++table->confirmations == confirmations_needed)
        for (int pe = 0; pe < npes; pe++) wake(pe);
    sleep_until(deadlock_is_decided);
    return is_confirmed();
}

bool oriel_turns_wake_waiters(void) {
    static uint64_t seen_steps;
    oriel_tool_lock(&table->lock);
    bool stalled = seen_steps == table->program_steps;
    seen_steps = table->program_steps;
    table->rechecked = false;
    pass_turn_and_unlock();
    return stalled;
}

bool oriel_turns_collective_is_late(void) {
    return own->state == ORIEL_IN_COLLECTIVE && table->in_collective < table->collective_size;
}

void oriel_turns_release(void) {
    oriel_tool_lock(&table->lock);
    table->given_up = true;
    enter_phase(RELEASED);
    oriel_spin_unlock(&table->lock);
}

bool oriel_turns_released(void) { return table->phase == RELEASED; }

bool oriel_turns_given_up(void) { return table->given_up; }

bool oriel_turns_mark_inexact(unsigned reason) {
    return !(atomic_fetch_or(&table->inexact_reasons, 1U << reason) & 1U << reason);
}

bool oriel_turns_inexact(void) { return table->inexact_reasons; }

uint64_t oriel_turns_steps(void) { return table->steps; }

uint64_t oriel_turns_due(void) { return own->due; }

static void fill_table(void) {
    table->holder = NOBODY;
    table->in_collective = table->collective_size = npes;
    for (int pe = 0; pe < npes; pe++) {
        table->pes[pe].delivery_due = ORIEL_NEVER;
        *winner_at(npes + pe) = pe;
    }
    for (int node = npes - 1; node > 0; node--) replay_match(node);
}

bool oriel_turns_start(const struct oriel_call *call, const struct oriel_policy *chosen) {
    policy = chosen;
    confirmations_needed = 0;
    my_pe = oriel_runtime.job->pe;
    npes = oriel_runtime.job->npes;
    table = oriel_runtime.host_memory(call, oriel_runtime.world, table_bytes());
    if (!table) return false;
    own = &table->pes[my_pe];
    if (my_pe == 0) fill_table();
    oriel_runtime.sync(call, oriel_runtime.world);
    return true;
}

void oriel_turns_stop(void) {
    munmap(table, table_bytes());
    table = NULL;
}
