/* The entry points: each checks its arguments and submits one call. */
#include "messages/handlers.h"

#include "api/entry.h"
#include "base/errors.h"
#include "base/hooks.h"
#include "base/job.h"

static struct oriel_call begin(struct oriel_site site) {
    oriel_require_running(site);
    return (struct oriel_call){
        .kind = ORIEL_CALL_MESSAGE, .site = site, .perform = oriel_message_perform};
}

int pshmemx_am_register(shmemx_am_handler_t handler, void *state) {
    struct oriel_message_call call = {.call = begin(ORIEL_SITE),
                                      .op = ORIEL_MESSAGE_REGISTER,
                                      .handler = handler,
                                      .state = state};
    if (!handler) oriel_fail(call.call.site, "handler is NULL");
    oriel_submit(&call.call);
    return call.message.id;
}
ORIEL_WEAK_TWIN(shmemx_am_register);

void pshmemx_am_send(int id, const void *payload, size_t bytes, int pe) {
    struct oriel_message_call call = {.call = begin(ORIEL_SITE),
                                      .op = ORIEL_MESSAGE_SEND,
                                      .message = {id, payload, bytes},
                                      .pe = pe};
    oriel_handlers_check(call.call.site, call.message);
    if (pe < 0 || pe >= oriel_job.npes)
        oriel_fail(call.call.site, "pe is %d, but the job has PEs 0 to %d", pe, oriel_job.npes - 1);
    oriel_submit(&call.call);
}
ORIEL_WEAK_TWIN(shmemx_am_send);

void pshmemx_am_reply(int id, const void *payload, size_t bytes) {
    oriel_handlers_reply(ORIEL_SITE, (struct oriel_message){id, payload, bytes});
}
ORIEL_WEAK_TWIN(shmemx_am_reply);

void pshmemx_am_poll(void) {
    struct oriel_message_call call = {.call = begin(ORIEL_SITE), .op = ORIEL_MESSAGE_POLL};
    oriel_submit(&call.call);
}
ORIEL_WEAK_TWIN(shmemx_am_poll);

void pshmemx_am_quiet(void) {
    struct oriel_message_call call = {.call = begin(ORIEL_SITE), .op = ORIEL_MESSAGE_QUIET};
    oriel_submit(&call.call);
}
ORIEL_WEAK_TWIN(shmemx_am_quiet);

static bool drain(struct oriel_site site) {
    struct oriel_message_call call = {.call = begin(site), .op = ORIEL_MESSAGE_DRAIN};
    oriel_submit(&call.call);
    return call.found_messages;
}

/* The steps are calls of their own, so tasks and the checker treat the barrier like any other. It
 * completes the puts and the tasks that handlers have left, and those tasks may have sent more. */
static void run_until_drained(struct oriel_call *call) {
    drain(call->site);
    do
        oriel_synchronize(call->site, ORIEL_BARRIER,
                          oriel_team_members(call->site, SHMEM_TEAM_WORLD));
    while (drain(call->site));
}

void pshmemx_am_barrier(void) {
    struct oriel_message_call call = {.call = begin(ORIEL_SITE), .op = ORIEL_MESSAGE_BARRIER};
    call.call.perform = run_until_drained;
    oriel_submit(&call.call);
}
ORIEL_WEAK_TWIN(shmemx_am_barrier);
