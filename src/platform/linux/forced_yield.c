/* Makes a thread that spins in another library give up its core, by a timer signal.
 * SIGURG is ignored by default and debuggers pass it on silently. A program that handles it itself
 * is left alone. */
#include "platform/platform.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifndef sigev_notify_thread_id /* the manual's name, which older glibc lacks */
#define sigev_notify_thread_id _sigev_un._tid
#endif

enum { SPIN_NS = 40000, LONGEST_NS = 2000000 };

static _Thread_local struct {
    timer_t timer;
    bool made;
    long turn_ns;
    volatile sig_atomic_t on;
} self __attribute__((tls_model("initial-exec")));

static pthread_key_t thread_end;
static bool handled;

static long now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void set_timer(long ns) {
    timer_settime(self.timer, 0, &(struct itimerspec){.it_value.tv_nsec = ns}, NULL);
}

/* The timer is set anew after the yield, so the thread always gets its turn. */
static void yield(int signal) {
    (void)signal;
    if (!self.on) return;
    int saved = errno;
    sched_yield();
    long before = now_ns();
    set_timer(self.turn_ns);
    long turn = 8 * (now_ns() - before); /* under strace, a system call outlasts the usual turn */
    self.turn_ns = turn < SPIN_NS ? SPIN_NS : turn < LONGEST_NS ? turn : LONGEST_NS;
    errno = saved;
}

static void delete_timer(void *unused) {
    (void)unused;
    timer_delete(self.timer);
    self.made = false;
}

static void install_handler(void) {
    struct sigaction old, ours = {.sa_handler = yield, .sa_flags = SA_RESTART};
    handled = sigaction(SIGURG, NULL, &old) == 0 && old.sa_handler == SIG_DFL &&
              pthread_key_create(&thread_end, delete_timer) == 0 &&
              sigaction(SIGURG, &ours, NULL) == 0;
}

static bool make_timer(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGURG};
    event.sigev_notify_thread_id = (pid_t)syscall(SYS_gettid);
    self.made = handled && timer_create(CLOCK_MONOTONIC, &event, &self.timer) == 0;
    if (self.made) pthread_setspecific(thread_end, &self);
    return self.made;
}

void oriel_platform_force_yields(bool on) {
    if (!self.made && !make_timer()) return;
    struct sigaction current;
    if (on && (sigaction(SIGURG, NULL, &current) != 0 || current.sa_handler != yield)) return;
    self.on = on;
    self.turn_ns = SPIN_NS;
    set_timer(on ? SPIN_NS : 0);
}
