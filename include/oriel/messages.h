/* Active messages: run a function on another PE. Include shmemx.h for them. */
#ifndef SHMEM_ORIEL_MESSAGES_H
#define SHMEM_ORIEL_MESSAGES_H

#include <stddef.h>

#define SHMEMX_AM_MAX_PAYLOAD 65536
#define SHMEMX_AM_MAX_HANDLERS 4096

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Runs on any thread of the target, perhaps on several at once. `pe` is the sender. The payload is
 * aligned for any standard type, and lasts until the handler returns.
 *
 * A handler may put, get, use atomics and signals, fence, quiet, send and reply. It may not wait,
 * poll, or use locks, collectives or the calls that manage the heap, teams and contexts. */
typedef void (*shmemx_am_handler_t)(const void *payload, size_t bytes, int pe, void *state);

/* Collective over all PEs. Returns a positive id that names, on each PE, the handler and the state
 * which that PE gave. Ids last until the last shmem_finalize. */
int shmemx_am_register(shmemx_am_handler_t handler, void *state);

/* Returns once the payload is copied. Waits while `pe` is behind with this PE's messages, unless a
 * handler calls it. */
void shmemx_am_send(int id, const void *payload, size_t bytes, int pe);

/* For the handler of a sent message, at most once: runs `id` on the sender when the handler has
 * returned. Never waits. */
void shmemx_am_reply(int id, const void *payload, size_t bytes);

/* Lends the calling thread to the handlers of messages that have arrived. */
void shmemx_am_poll(void);

/* Waits until the handlers of all that this PE has sent, and of the replies, have returned. */
void shmemx_am_quiet(void);

/* Collective over all PEs: a shmem_barrier_all that also waits until no message or reply is left
 * anywhere, including those that handlers send meanwhile. */
void shmemx_am_barrier(void);

/* The profiling interface. */
int pshmemx_am_register(shmemx_am_handler_t handler, void *state);
void pshmemx_am_send(int id, const void *payload, size_t bytes, int pe);
void pshmemx_am_reply(int id, const void *payload, size_t bytes);
void pshmemx_am_poll(void);
void pshmemx_am_quiet(void);
void pshmemx_am_barrier(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
