/* An actor is a thread or a task, with its clock and the slot in which that counts.
 *
 * Where the checker cannot see how a PE's threads synchronize, they are all one actor. That only
 * adds order, so it invents no race. So does sharing a slot when there are too few. */
#ifndef ORIEL_TOOLS_CHECK_RACES_ACTORS_H
#define ORIEL_TOOLS_CHECK_RACES_ACTORS_H

#include "tools/check/races/queries.h"

/* Where instrumented code finds the keys of the actor that this thread is running. */
extern _Thread_local const struct oriel_cache_keys *oriel_running_keys
    __attribute__((tls_model("initial-exec")));

/* The calling thread becomes the main actor. */
void oriel_actors_start(bool follows_threads);
void oriel_actors_stop(void);

/* For a forked child: stops without taking a lock. */
void oriel_actors_abandon(void);

/* From now on the PE is one actor. `why` is for oriel_unchecked. */
void oriel_actors_merge(const char *why);

/* Whether the caller is the only actor, and knows all that the others did. */
bool oriel_actor_is_alone(void);

/* Whether the PE has had several actors, and still tells them apart. */
bool oriel_actors_have_forked(void);

/* Whether this thread holds an actor's lock, as it may when a signal's handler runs. */
bool oriel_actor_is_busy(void);

/* Puts a query to a PE's history, with the caller's clock. To check an access, it first gives the
 * operation its time if that has none. May wait. */
void oriel_actor_ask(int pe, struct oriel_query *query);

/* Gives an operation its time. */
void oriel_actor_issue(struct oriel_operation *operation);
bool oriel_actor_knows(oriel_epoch epoch);
oriel_epoch oriel_actor_now(void);
void oriel_actor_tick(void);

/* Copies up to `most` times of the caller's clock for others to join, and moves it on. Returns its
 * whole length. */
size_t oriel_actor_publish(struct oriel_clock *copy, size_t most);
void oriel_actor_join(const struct oriel_clock *other);

/* For MPI's messages and active messages. The sender leaves its clock in the receiver's history,
 * since a second MPI message would need a matching receive, and could block the program. The
 * receiver joins the clocks that the sender has left, or that all PEs have for -1. */
void oriel_actor_send(int receiver);
void oriel_actor_receive(int sender);

/* The caller knows of this PE's first `count` quiets. */
void oriel_actor_learn_quiets(oriel_time count);

/* As in struct oriel_thread_hooks. */
struct oriel_fork *oriel_actor_fork(void);
void oriel_actor_drop_fork(struct oriel_fork *fork);
struct oriel_actor *oriel_actor_begin(const struct oriel_fork *fork);
void oriel_actor_end(struct oriel_actor *resumed);
struct oriel_actor *oriel_actor_switch(struct oriel_actor *resumed);
void oriel_actor_release(const volatile void *object);
void oriel_actor_acquire(const volatile void *object);

#endif
