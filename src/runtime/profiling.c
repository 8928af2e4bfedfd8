#include "runtime/profiling.h"

#include "base/errors.h"
#include "base/hooks.h"
#include "base/settings.h"
#include "base/wait.h"
#include "collectives/select.h"
#include "core/team.h"
#include "mpi-backend/messages.h"
#include "platform/preload.h"

#include <errno.h>
#include <string.h>

enum { EAGER_NS = 200000, MAX_SLEEP_NS = 1000000 };

static int restart_error;

/* The profiler's shmem_* must be found before this library's, and only the loader can arrange
 * that. So unless oshrun has preloaded it, the program starts again before it has done anything. */
__attribute__((constructor(101))) static void load_profiler(void) {
    oriel_settings_read();
    if (!oriel_settings.profile.given || !oriel_platform_loaded_with_program()) return;
    if (oriel_platform_end_preload(ORIEL_PROFILER)) return;
    oriel_platform_restart_with(ORIEL_PROFILER);
    restart_error = errno;
}

void oriel_profiling_require(struct oriel_site site) {
    if (!oriel_settings.profile.given) return;
    /* An interpreter loads this library late. Until now it may have been a script's shell. */
    oriel_platform_end_preload(ORIEL_PROFILER);
    if (oriel_hook_is_attached(ORIEL_HOOK_PROFILE)) return;
    if (restart_error)
        oriel_fail(site, "ORIEL_PROFILE is set, but %s cannot be loaded from beside liboriel: %s",
                   ORIEL_PROFILER, strerror(restart_error));
    oriel_fail(site, "ORIEL_PROFILE is set, but the profiler is not loaded. A program that loads "
                     "liboriel late, as Python does, needs `oshrun --profile DIR`; one that is "
                     "linked with the static liboriel must be linked with the shared one");
}

uint64_t oriel_profiling_origin(const struct oriel_call *call, uint64_t (*clock)(void)) {
    oriel_group_sync(call, oriel_world_group());
    uint64_t reading = clock();
    oriel_group_agree(call, oriel_host_group(), ORIEL_OP_MIN, &reading, 1);
    return reading;
}

/* Not the wait loop: during a global exit this runs inside that loop, and must not switch tasks. */
static bool completes(struct oriel_request request, uint64_t deadline_ns) {
    uint64_t start = oriel_now_ns();
    while (!oriel_mpi_test(&request, NULL)) {
        uint64_t now = oriel_now_ns(), pause = (now - start) / 16;
        if (now > deadline_ns) return false;
        if (now - start > EAGER_NS) oriel_sleep_ns(pause < MAX_SLEEP_NS ? pause : MAX_SLEEP_NS);
    }
    return true;
}

bool oriel_profiling_pass(enum oriel_direction direction, void *data, size_t bytes, int pe,
                          uint64_t deadline_ns) {
    for (size_t done = 0; done < bytes; done += ORIEL_MAX_MESSAGE) {
        char *piece = (char *)data + done;
        size_t size = bytes - done < ORIEL_MAX_MESSAGE ? bytes - done : ORIEL_MAX_MESSAGE;
        struct oriel_request request = direction == ORIEL_PUT
                                           ? oriel_mpi_send(piece, size, pe, ORIEL_TAG_PROFILE)
                                           : oriel_mpi_receive(piece, size, pe, ORIEL_TAG_PROFILE);
        if (!completes(request, deadline_ns)) return false;
    }
    return true;
}
