#include "tools/common/runtime.h"

#include "base/hash.h"
#include "core/team.h"

#include <unistd.h>

struct oriel_services oriel_runtime;

/* With these two, base/errors.c serves a tool as it serves the runtime. */
void oriel_say(enum oriel_severity severity, struct oriel_site site, const char *text) {
    oriel_runtime.say(severity, site, text);
}

void oriel_abort_job(int status) { oriel_runtime.abort_job(status); }

void oriel_tool_quiet(const struct oriel_call *call, struct oriel_context *context) {
    struct oriel_order quiet = {.call = *call, .op = ORIEL_QUIET, .context = context};
    quiet.call.kind = ORIEL_CALL_ORDER;
    oriel_runtime.perform(&quiet.call);
}

void oriel_tool_barrier(const struct oriel_call *call) {
    oriel_tool_quiet(call, oriel_runtime.default_context);
    oriel_runtime.sync(call, oriel_runtime.world);
}

bool oriel_tool_all_agree(const struct oriel_call *call, bool mine) {
    uint64_t all = mine;
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_MIN, &all, 1);
    return all;
}

struct oriel_group *oriel_collective_group(const struct oriel_call *call) {
    const struct oriel_message_call *message = (const void *)call;
    switch (call->kind) {
    case ORIEL_CALL_COLLECTIVE: return ((const struct oriel_collective *)call)->group;
    case ORIEL_CALL_TEAM: return &((const struct oriel_team_call *)call)->team->group;
    case ORIEL_CALL_HEAP:
        return oriel_heap_call_is_collective((const void *)call) ? oriel_runtime.world : NULL;
    case ORIEL_CALL_FINALIZE: return oriel_runtime.world;
    case ORIEL_CALL_MESSAGE:
        return message->op == ORIEL_MESSAGE_REGISTER || message->op == ORIEL_MESSAGE_DRAIN
                   ? oriel_runtime.world
                   : NULL;
    default: return NULL;
    }
}

uint64_t oriel_tool_seed(const struct oriel_call *call, const struct oriel_setting *setting) {
    uint64_t seed = setting->value;
    if (seed == ORIEL_RANDOM_SEED)
        seed = oriel_random(&(uint64_t){oriel_now_ns() + (uint64_t)getpid()}) % 1000000;
    if (oriel_runtime.job->pe != 0) seed = 0;
    oriel_runtime.agree(call, oriel_runtime.world, ORIEL_OP_SUM, &seed, 1);
    return seed;
}
