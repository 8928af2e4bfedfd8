#include "tools/simulate/predict/program_clocks.h"

#include "base/clock.h"
#include "platform/redirect.h"
#include "tools/simulate/predict/clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/select.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

#define LONGEST_SECONDS INT64_C(4000000000) /* the sum of two such times still fits */

static void (*sleep_for)(uint64_t duration_ns);

static int64_t ns_of(const struct timespec *time) {
    int64_t seconds = time->tv_sec < LONGEST_SECONDS ? time->tv_sec : LONGEST_SECONDS;
    return seconds * SECOND + time->tv_nsec;
}

static struct timespec timespec_of(int64_t ns) {
    return ns < 0 ? (struct timespec){0, 0} : (struct timespec){ns / SECOND, ns % SECOND};
}

static bool is_valid(const struct timespec *time) {
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

static int64_t real_ns(clockid_t clock) {
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? ns_of(&now) : -1;
}

/* How far each clock is ahead of the monotonic one, taken once so that no reading goes back. */
enum { CLOCKS = 16 };
static struct {
    bool is_simulated;
    int64_t lead_ns;
} clocks[CLOCKS];

static bool is_simulated(clockid_t clock) {
    return (unsigned)clock < CLOCKS && clocks[clock].is_simulated;
}

static int64_t simulated_ns(clockid_t clock) {
    return (int64_t)oriel_clock_read_for_program() + clocks[clock].lead_ns;
}

static int on_clock_gettime(clockid_t clock, struct timespec *now) {
    if (!is_simulated(clock)) return clock_gettime(clock, now);
    *now = timespec_of(simulated_ns(clock));
    return 0;
}

static int on_gettimeofday(struct timeval *now, void *zone) {
    struct timeval real;
    if (zone && gettimeofday(&real, zone) != 0) return -1;
    int64_t ns = simulated_ns(CLOCK_REALTIME);
    if (now) *now = (struct timeval){ns / SECOND, (suseconds_t)(ns % SECOND / MICROSECOND)};
    return 0;
}

static time_t on_time(time_t *copy) {
    time_t now = simulated_ns(CLOCK_REALTIME) / SECOND;
    if (copy) *copy = now;
    return now;
}

static int on_timespec_get(struct timespec *now, int base) {
    if (base != TIME_UTC) return timespec_get(now, base);
    on_clock_gettime(CLOCK_REALTIME, now);
    return base;
}

static double on_mpi_wtime(void) { return (double)oriel_clock_read_for_program() / SECOND; }

/* Returns false if the caller must really sleep. */
static bool slept(int64_t duration_ns) {
    if (!oriel_clock_is_simulated()) return false;
    sleep_for(duration_ns > 0 ? (uint64_t)duration_ns : 0);
    return true;
}

static int on_nanosleep(const struct timespec *duration, struct timespec *left) {
    return is_valid(duration) && slept(ns_of(duration)) ? 0 : nanosleep(duration, left);
}

static int on_usleep(useconds_t duration) {
    return slept((int64_t)duration * MICROSECOND) ? 0 : usleep(duration);
}

static unsigned on_sleep(unsigned duration) {
    return slept((int64_t)duration * SECOND) ? 0 : sleep(duration);
}

static int on_poll(struct pollfd *files, nfds_t count, int ms) {
    return !count && ms > 0 && slept((int64_t)ms * MILLISECOND) ? 0 : poll(files, count, ms);
}

static int on_select(int count, fd_set *in, fd_set *out, fd_set *errors, struct timeval *limit) {
    struct timespec duration = {limit ? limit->tv_sec : -1, limit ? limit->tv_usec * 1000L : 0};
    if (!count && is_valid(&duration) && slept(ns_of(&duration))) return 0;
    return select(count, in, out, errors, limit);
}

/* The program takes its deadlines from the simulated clock, and the system waits by the real one.
 */
struct deadline {
    struct timespec real;
    int64_t left_ns;
};

static struct deadline deadline_of(clockid_t clock, const struct timespec *simulated) {
    if (!is_simulated(clock) || !is_valid(simulated)) return (struct deadline){*simulated, 0};
    int64_t left_ns = ns_of(simulated) - simulated_ns(clock);
    return (struct deadline){timespec_of(real_ns(clock) + left_ns), left_ns};
}

/* Callers look at the clock to see whether the time has really run out. */
static int after_wait(struct deadline deadline, int result) {
    int error = errno;
    if ((result < 0 ? error : result) == ETIMEDOUT) slept(deadline.left_ns);
    errno = error;
    return result;
}

/* A condition variable does not tell its clock, but the calendar's is decades ahead. */
static int on_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
                             const struct timespec *until) {
    bool by_calendar = ns_of(until) > clocks[CLOCK_REALTIME].lead_ns;
    struct deadline deadline = deadline_of(by_calendar ? CLOCK_REALTIME : CLOCK_MONOTONIC, until);
    return after_wait(deadline, pthread_cond_timedwait(condition, mutex, &deadline.real));
}

/* Not every C library has these. A program that calls one has found it. */
static struct {
    int (*clock_nanosleep)(clockid_t, int, const struct timespec *, struct timespec *);
    int (*cond_clockwait)(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *);
    int (*mutex_timedlock)(pthread_mutex_t *, const struct timespec *);
    int (*mutex_clocklock)(pthread_mutex_t *, clockid_t, const struct timespec *);
    int (*sem_timedwait)(sem_t *, const struct timespec *);
    int (*sem_clockwait)(sem_t *, clockid_t, const struct timespec *);
} next;

/* Its only flag is TIMER_ABSTIME. */
static int on_clock_nanosleep(clockid_t clock, int is_deadline, const struct timespec *time,
                              struct timespec *left) {
    if (!is_simulated(clock) || !is_valid(time))
        return next.clock_nanosleep(clock, is_deadline, time, left);
    struct deadline end =
        is_deadline ? deadline_of(clock, time) : (struct deadline){*time, ns_of(time)};
    return slept(end.left_ns) ? 0 : next.clock_nanosleep(clock, is_deadline, &end.real, left);
}

static int on_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                             const struct timespec *until) {
    struct deadline deadline = deadline_of(clock, until);
    return after_wait(deadline, next.cond_clockwait(condition, mutex, clock, &deadline.real));
}

static int on_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *until) {
    struct deadline deadline = deadline_of(CLOCK_REALTIME, until);
    return after_wait(deadline, next.mutex_timedlock(mutex, &deadline.real));
}

static int on_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock,
                              const struct timespec *until) {
    struct deadline deadline = deadline_of(clock, until);
    return after_wait(deadline, next.mutex_clocklock(mutex, clock, &deadline.real));
}

static int on_sem_timedwait(sem_t *semaphore, const struct timespec *until) {
    struct deadline deadline = deadline_of(CLOCK_REALTIME, until);
    return after_wait(deadline, next.sem_timedwait(semaphore, &deadline.real));
}

static int on_sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *until) {
    struct deadline deadline = deadline_of(clock, until);
    return after_wait(deadline, next.sem_clockwait(semaphore, clock, &deadline.real));
}

static void prepare(void) {
    for (int i = 0; i < CLOCKS; i++) {
        clockid_t clock = (clockid_t)i;
        clocks[i].is_simulated = clock != CLOCK_PROCESS_CPUTIME_ID &&
                                 clock != CLOCK_THREAD_CPUTIME_ID && real_ns(clock) >= 0;
        if (clock != CLOCK_MONOTONIC) clocks[i].lead_ns = real_ns(clock) - (int64_t)oriel_now_ns();
    }
    *(void **)&next.clock_nanosleep = dlsym(RTLD_DEFAULT, "clock_nanosleep");
    *(void **)&next.cond_clockwait = dlsym(RTLD_DEFAULT, "pthread_cond_clockwait");
    *(void **)&next.mutex_timedlock = dlsym(RTLD_DEFAULT, "pthread_mutex_timedlock");
    *(void **)&next.mutex_clocklock = dlsym(RTLD_DEFAULT, "pthread_mutex_clocklock");
    *(void **)&next.sem_timedwait = dlsym(RTLD_DEFAULT, "sem_timedwait");
    *(void **)&next.sem_clockwait = dlsym(RTLD_DEFAULT, "sem_clockwait");
}

void oriel_redirect_program_clocks(void (*pass_time)(uint64_t duration_ns)) {
    const struct oriel_redirection list[] = {
        {"clock_gettime", (uintptr_t)on_clock_gettime},
        {"gettimeofday", (uintptr_t)on_gettimeofday},
        {"time", (uintptr_t)on_time},
        {"timespec_get", (uintptr_t)on_timespec_get},
        {"MPI_Wtime", (uintptr_t)on_mpi_wtime},
        {"mpi_wtime_", (uintptr_t)on_mpi_wtime},
        {"nanosleep", (uintptr_t)on_nanosleep},
        {"clock_nanosleep", (uintptr_t)on_clock_nanosleep},
        {"usleep", (uintptr_t)on_usleep},
        {"sleep", (uintptr_t)on_sleep},
        {"poll", (uintptr_t)on_poll},
        {"select", (uintptr_t)on_select},
        {"pthread_cond_timedwait", (uintptr_t)on_cond_timedwait},
        {"pthread_cond_clockwait", (uintptr_t)on_cond_clockwait},
        {"pthread_mutex_timedlock", (uintptr_t)on_mutex_timedlock},
        {"pthread_mutex_clocklock", (uintptr_t)on_mutex_clocklock},
        {"sem_timedwait", (uintptr_t)on_sem_timedwait},
        {"sem_clockwait", (uintptr_t)on_sem_clockwait},
        {NULL, 0}};
    if (!sleep_for) prepare();
    sleep_for = pass_time;
    oriel_redirect_programs_calls(list);
}
