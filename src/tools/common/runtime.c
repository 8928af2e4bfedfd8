#include "tools/common/runtime.h"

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
