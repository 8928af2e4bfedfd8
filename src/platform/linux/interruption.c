#include "platform/interruption.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unwind.h>

bool oriel_platform_sees_handlers(void) { return true; }

struct walk {
    struct oriel_interrupted_frames *frames;
    bool passed_signal, reached_end;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *state) {
    struct walk *walk = state;
    int was_interrupted = 0;
    uintptr_t instruction = _Unwind_GetIPInfo(frame, &was_interrupted);
    walk->passed_signal |= was_interrupted != 0;
    walk->reached_end = instruction == 0;
    if (walk->passed_signal) walk->frames->instructions[walk->frames->count++] = instruction;
    return walk->frames->count < ORIEL_MOST_INTERRUPTED_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static bool blocks_a_handled_signal(void) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    struct sigaction action;
    for (int signal = 1; signal < NSIG; signal++)
        if (sigismember(&blocked, signal) == 1 && !sigaction(signal, NULL, &action) &&
            action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
            return true;
    return false;
}

/* Code without unwind tables ends the walk early. A handler then shows by its blocked signal. */
bool oriel_platform_in_signal_handler(struct oriel_interrupted_frames *frames) {
    frames->count = 0;
    struct walk walk = {.frames = frames};
    _Unwind_Backtrace(visit_frame, &walk);
    return walk.passed_signal || (!walk.reached_end && blocks_a_handled_signal());
}

static const void *library_of(uintptr_t address) {
    Dl_info library;
    return dladdr((void *)address, &library) ? library.dli_fbase : NULL;
}

bool oriel_platform_frames_include(const struct oriel_interrupted_frames *frames,
                                   uintptr_t address) {
    const void *library = library_of(address);
    for (int i = 0; library && i < frames->count; i++)
        if (library_of(frames->instructions[i]) == library) return true;
    return false;
}

/* No lock of these can be tried, so a thread takes each, and is left behind if it gets stuck. */
enum lock { MALLOC, STDIO, LOADER, LOCKS };
static _Atomic enum { UNSTARTED, TAKING, PASSED } probes[LOCKS];

static void pass_stream_locks(void) {
    flockfile(stdout);
    funlockfile(stdout);
    flockfile(stderr);
    funlockfile(stderr);
    FILE *listed = fopen("/dev/null", "re"); /* takes the lock of the list of streams */
    if (listed) fclose(listed);
}

static void *probe(void *which) {
    enum lock lock = (enum lock)(uintptr_t)which;
    probes[lock] = TAKING;
    if (lock == MALLOC) malloc_trim(SIZE_MAX / 2); /* locks each arena in turn */
    if (lock == STDIO) pass_stream_locks();
    if (lock == LOADER) library_of((uintptr_t)probe);
    probes[lock] = PASSED;
    return NULL;
}

struct oriel_held_locks oriel_platform_held_locks(void) {
    enum { LOOKS = 200, LOOK_NS = 1000000 };
    for (uintptr_t lock = 0; lock < LOCKS; lock++) {
        pthread_t thread;
        probes[lock] = UNSTARTED;
        if (pthread_create(&thread, NULL, probe, (void *)lock))
            probes[lock] = TAKING;
        else
            pthread_detach(thread);
    }
    for (int looks = 0, passed = 0; looks < LOOKS && passed < LOCKS;) {
        nanosleep(&(struct timespec){.tv_nsec = LOOK_NS}, NULL);
        int started = passed = 0;
        for (int lock = 0; lock < LOCKS; lock++) {
            started += probes[lock] != UNSTARTED;
            passed += probes[lock] == PASSED;
        }
        looks += started == LOCKS;
    }
    return (struct oriel_held_locks){probes[MALLOC] != PASSED, probes[STDIO] != PASSED,
                                     probes[LOADER] != PASSED};
}
