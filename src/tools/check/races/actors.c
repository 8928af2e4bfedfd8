#include "tools/check/races/actors.h"

#include "base/errors.h"
#include "base/hash.h"
#include "tools/check/report/unchecked.h"
#include "tools/common/runtime.h"

#include <shmem.h>
#include <stdlib.h>

enum { SYNC_OBJECT_BITS = 14 };

struct oriel_actor {
    _Alignas(64) struct oriel_spin_lock lock;
    int slot;
    int users;                    /* under slots_lock */
    _Atomic oriel_epoch last_use; /* others need to know no later one */
    struct oriel_clock *clock;
    oriel_time time_at_lock;
    bool published_at_lock;
};

struct oriel_fork {
    unsigned session;
    struct oriel_clock *clock;
};

/* Mutexes, atomics and the like, by a hash of their address. A collision only adds order. */
struct sync_object {
    struct oriel_spin_lock lock;
    struct oriel_clock *clock;
};

static const struct oriel_cache_keys no_keys = {.salt = 1, .fresh = ORIEL_STATES};
_Thread_local const struct oriel_cache_keys *oriel_running_keys = &no_keys;
static _Thread_local struct oriel_actor *running __attribute__((tls_model("initial-exec")));
static _Thread_local bool busy __attribute__((tls_model("initial-exec")));

static struct oriel_actor actors[ORIEL_MOST_SLOTS];
static struct oriel_actor *const main_actor = &actors[ORIEL_MAIN_SLOT];
static struct oriel_spin_lock slots_lock;
static int slots_used, next_shared;
static atomic_int others; /* forks, and actors besides the first */
static atomic_bool started, merged, has_forked;
static unsigned session;
static struct sync_object sync_objects[1 << SYNC_OBJECT_BITS];

static void run(struct oriel_actor *actor) {
    running = actor;
    oriel_running_keys =
        actor && started ? &oriel_own_history()->header->keys[actor->slot] : &no_keys;
}

/* Not inlined, since a task may change threads while it waits for another host. */
static __attribute__((noinline)) struct oriel_clock *lock(struct oriel_actor *actor) {
    busy = true;
    oriel_tool_lock(&actor->lock);
    actor->time_at_lock = actor->clock->times[actor->clock->own];
    actor->published_at_lock = actor->clock->published;
    actor->clock->unseen |= oriel_host_flags->unseen;
    return actor->clock;
}

static __attribute__((noinline)) void unlock(struct oriel_actor *actor) {
    const struct oriel_clock *clock = actor->clock;
    if (clock->times[clock->own] != actor->time_at_lock ||
        clock->published != actor->published_at_lock)
        oriel_history_invalidate(oriel_own_history(), actor->slot);
    oriel_spin_unlock(&actor->lock);
    busy = false;
}

/* Also notes the time of this access. Another actor may reuse the slot only once it knows that
 * time. */
static void unlock_after_use(struct oriel_actor *actor) {
    atomic_store_explicit(&actor->last_use, oriel_clock_now(actor->clock), memory_order_relaxed);
    unlock(actor);
}

static void open_slot(int slot) {
    struct oriel_actor *actor = &actors[slot];
    *actor = (struct oriel_actor){.slot = slot, .clock = oriel_allocate(1, oriel_clock_capacity())};
    actor->clock->own = slot * oriel_runtime.job->npes + oriel_runtime.job->pe;
    actor->clock->length = (slot + 1) * oriel_runtime.job->npes;
    oriel_clock_tick(actor->clock);
    oriel_history_invalidate(oriel_own_history(), slot);
    slots_used = slot + 1;
}

void oriel_actors_start(bool follows_threads) {
    session++;
    open_slot(ORIEL_MAIN_SLOT);
    main_actor->users = 1;
    others = 0;
    merged = !follows_threads;
    has_forked = false;
    started = true;
    run(main_actor);
}

void oriel_actors_abandon(void) {
    started = false;
    run(NULL);
}

void oriel_actors_stop(void) {
    oriel_actors_abandon();
    /* Threads that outlive the library may be in a hook, so a threaded PE keeps its clocks. */
    for (size_t i = 0; has_forked && i < 1 << SYNC_OBJECT_BITS; i++) {
        oriel_tool_lock(&sync_objects[i].lock);
        free(sync_objects[i].clock);
        sync_objects[i].clock = NULL;
        oriel_spin_unlock(&sync_objects[i].lock);
    }
    if (!has_forked) free(main_actor->clock);
}

static void merge_into_main(struct oriel_actor *actor) {
    if (actor == main_actor) return;
    oriel_clock_acquire(lock(main_actor), lock(actor));
    unlock(actor);
    unlock(main_actor);
}

void oriel_actors_merge(const char *why) {
    if (merged) return;
    oriel_unchecked(why, NULL);
    oriel_tool_lock(&slots_lock);
    for (int slot = ORIEL_MAIN_SLOT; slot < slots_used; slot++) merge_into_main(&actors[slot]);
    merged = true;
    oriel_spin_unlock(&slots_lock);
}

static struct oriel_actor *current(void) {
    if (running && running->slot >= slots_used) run(NULL); /* from before the last finalize */
    if (!running)
        oriel_actors_merge("races that depend on which of a PE's threads acts: a thread came from "
                           "neither pthread_create nor GCC's OpenMP, or predates shmem_init");
    if (merged && running != main_actor) {
        if (running) merge_into_main(running);
        run(main_actor);
    }
    return running;
}

bool oriel_actors_have_forked(void) { return has_forked && !merged; }

bool oriel_actor_is_busy(void) { return busy; }

bool oriel_actor_is_alone(void) {
    struct oriel_actor *actor = current();
    if (merged)
        return oriel_runtime.job->thread_level < SHMEM_THREAD_MULTIPLE &&
               !oriel_runtime.job->calls_concurrently;
    if (!has_forked) return true;
    bool alone = !others;
    const struct oriel_clock *clock = lock(actor);
    for (int slot = ORIEL_MAIN_SLOT; alone && slot < slots_used; slot++)
        alone = !actors[slot].last_use || oriel_clock_knows(clock, actors[slot].last_use);
    unlock(actor);
    return alone;
}

static void issue(struct oriel_clock *clock, struct oriel_operation *operation) {
    /* A write that is under way carries this clock's time, and whoever sees it arrive learns that
     * time. This later access must not count as known to them, so it gets a new time. */
    if (clock->published && operation->complete && !operation->obeys_fence) oriel_clock_tick(clock);
    clock->published |= operation->obeys_fence;
    operation->issued = oriel_clock_now(clock);
}

void oriel_actor_issue(struct oriel_operation *operation) {
    struct oriel_actor *actor = current();
    issue(lock(actor), operation);
    unlock_after_use(actor);
}

void oriel_actor_ask(int pe, struct oriel_query *query) {
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    if (query->kind == ORIEL_QUERY_CHECK && !query->access.operation.issued)
        issue(clock, &query->access.operation);
    if (oriel_histories[pe].header) {
        oriel_query_answer((struct oriel_view){&oriel_histories[pe], clock}, query);
    } else {
        struct oriel_clock *copy = oriel_allocate_raw(oriel_clock_capacity());
        oriel_clock_copy(copy, clock);
        unlock(actor);
        oriel_query_remote(pe, query, copy);
        oriel_clock_acquire(lock(actor), copy);
        free(copy);
    }
    if (query->kind == ORIEL_QUERY_SEND) oriel_clock_tick(clock);
    unlock_after_use(actor);
}

bool oriel_actor_knows(oriel_epoch epoch) {
    struct oriel_actor *actor = current();
    bool knows = oriel_clock_knows(lock(actor), epoch);
    unlock(actor);
    return knows;
}

oriel_epoch oriel_actor_now(void) {
    struct oriel_actor *actor = current();
    oriel_epoch now = oriel_clock_now(lock(actor));
    unlock(actor);
    return now;
}

void oriel_actor_tick(void) {
    struct oriel_actor *actor = current();
    oriel_clock_tick(lock(actor));
    unlock(actor);
}

size_t oriel_actor_publish(struct oriel_clock *copy, size_t most) {
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    size_t length = clock->length, copied = length < most ? length : most;
    memcpy(copy, clock, oriel_clock_bytes(copied));
    copy->length = copied;
    oriel_clock_tick(clock);
    unlock(actor);
    return length;
}

void oriel_actor_join(const struct oriel_clock *other) {
    struct oriel_actor *actor = current();
    oriel_clock_acquire(lock(actor), other);
    unlock_after_use(actor);
}

void oriel_actor_send(int receiver) {
    oriel_actor_ask(receiver, &(struct oriel_query){ORIEL_QUERY_SEND,
                                                    .access.operation.pe = oriel_runtime.job->pe});
}

void oriel_actor_receive(int sender) {
    const struct oriel_history *history = oriel_own_history();
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    oriel_tool_lock(&history->header->lock);
    if (sender >= 0) oriel_clock_acquire(clock, oriel_mailbox(history, sender));
    for (int pe = 0; sender < 0 && pe < oriel_runtime.job->npes && pe < ORIEL_MAILBOXES; pe++)
        oriel_clock_acquire(clock, oriel_mailbox(history, pe));
    oriel_spin_unlock(&history->header->lock);
    unlock_after_use(actor);
}

void oriel_actor_learn_quiets(oriel_time count) {
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    if (clock->times[oriel_runtime.job->pe] < count) {
        clock->times[oriel_runtime.job->pe] = count;
        oriel_clock_tick(clock);
    }
    unlock(actor);
}

struct oriel_fork *oriel_actor_fork(void) {
    if (!started || merged) return NULL;
    struct oriel_actor *actor = current();
    has_forked = true;
    others++;
    const struct oriel_clock *clock = lock(actor);
    struct oriel_fork *fork = oriel_allocate_raw(sizeof *fork + oriel_clock_bytes(clock->length));
    *fork = (struct oriel_fork){session, (void *)(fork + 1)};
    oriel_clock_copy(fork->clock, clock);
    oriel_clock_tick(actor->clock);
    unlock(actor);
    return fork;
}

void oriel_actor_drop_fork(struct oriel_fork *fork) {
    if (fork && fork->session == session) others--;
    free(fork);
}

/* A free slot whose earlier accesses are all known to the clock, or NULL. */
static struct oriel_actor *find_known_slot(const struct oriel_clock *clock) {
    for (struct oriel_actor *actor = main_actor; actor < actors + slots_used; actor++)
        if (!actor->users && (!actor->last_use || oriel_clock_knows(clock, actor->last_use)))
            return actor;
    if (slots_used == oriel_slot_count()) return NULL;
    open_slot(slots_used);
    return &actors[slots_used - 1];
}

/* Takes the slots in turn, and a free one if there is any. */
static struct oriel_actor *find_slot_to_share(void) {
    struct oriel_actor *actor = main_actor;
    for (int tries = ORIEL_MAIN_SLOT; tries < slots_used && actor->users; tries++) {
        next_shared = (next_shared + 1) % (slots_used - ORIEL_MAIN_SLOT);
        actor = main_actor + next_shared;
    }
    return actor;
}

struct oriel_actor *oriel_actor_begin(const struct oriel_fork *fork) {
    struct oriel_actor *previous = running;
    if (!started || !fork || fork->session != session) return previous;
    others++;
    oriel_tool_lock(&slots_lock);
    struct oriel_actor *known = find_known_slot(fork->clock);
    struct oriel_actor *actor = known ? known : find_slot_to_share();
    actor->users++;
    oriel_spin_unlock(&slots_lock);
    if (!known)
        oriel_unchecked("some races between threads or tasks: a PE had more unordered ones than "
                        "clocks, so they shared",
                        NULL);
    struct oriel_clock *clock = lock(actor);
    for (size_t i = 0; known && i < clock->length; i++)
        if (i != clock->own) clock->times[i] = 0;
    oriel_clock_join(clock, fork->clock);
    oriel_clock_tick(clock);
    unlock(actor);
    run(actor);
    return previous;
}

void oriel_actor_end(struct oriel_actor *resumed) {
    if (started && merged && running) current();
    if (started && !merged && running && running != resumed) {
        oriel_tool_lock(&slots_lock);
        running->users--;
        oriel_spin_unlock(&slots_lock);
        others--;
    }
    run(resumed);
}

struct oriel_actor *oriel_actor_switch(struct oriel_actor *resumed) {
    struct oriel_actor *previous = running;
    run(resumed);
    return previous;
}

/* Returns NULL while the PE has only one actor. Nothing is lost by that, since a new actor starts
 * with all that its creator knows. */
static struct sync_object *sync_object_at(const volatile void *object) {
    if (!started || merged || !has_forked || busy) return NULL;
    return &sync_objects[oriel_hash_word((uintptr_t)object, SYNC_OBJECT_BITS)];
}

void oriel_actor_release(const volatile void *object) {
    struct sync_object *sync = sync_object_at(object);
    if (!sync) return;
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    oriel_tool_lock(&sync->lock);
    if (!sync->clock || sync->clock->length < clock->length) {
        struct oriel_clock *longer = oriel_allocate(1, oriel_clock_bytes(clock->length));
        if (sync->clock) oriel_clock_copy(longer, sync->clock);
        free(sync->clock);
        sync->clock = longer;
    }
    oriel_clock_join(sync->clock, clock);
    oriel_spin_unlock(&sync->lock);
    oriel_clock_tick(clock);
    unlock(actor);
}

void oriel_actor_acquire(const volatile void *object) {
    struct sync_object *sync = sync_object_at(object);
    if (!sync) return;
    struct oriel_actor *actor = current();
    struct oriel_clock *clock = lock(actor);
    oriel_tool_lock(&sync->lock);
    if (sync->clock) oriel_clock_acquire(clock, sync->clock);
    oriel_spin_unlock(&sync->lock);
    unlock(actor);
}
