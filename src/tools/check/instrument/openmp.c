/* oshcc has the linker send the calls that GCC makes for OpenMP's constructs here. Each thread of a
 * team, each section and each task is an actor, whichever thread runs it, so a race between them
 * shows in every run. */
#include "tools/check/instrument/accesses.h"

int __real_omp_get_thread_num(void);
int omp_get_num_threads(void);
int omp_in_final(void);

typedef void body_fn(void *data);

/* Weak, since the libgomp of GCC 8 lacks them. */
typedef void runtime_loop_fn(body_fn *body, void *data, unsigned threads, long start, long end,
                             long step, unsigned flags);
__attribute__((weak)) runtime_loop_fn __real_GOMP_parallel_loop_nonmonotonic_runtime;
__attribute__((weak)) runtime_loop_fn __real_GOMP_parallel_loop_maybe_nonmonotonic_runtime;
__attribute__((weak)) void __real_GOMP_taskwait_depend(void **depend);

/* The members of type char, here and below, hold nothing. Their addresses name the objects that
 * threads release and acquire. */
struct team {
    body_fn *body;
    void *data;
    struct oriel_fork *fork;
    bool starts_with_sections;
    char barriers[2]; /* taken in turn, since a quick thread may reach the next before all leave */
    char ordered, copied;
};

enum { TASKGROUP_DEPTH = 8 };

/* An implicit or an explicit task. */
struct task {
    struct team *team;
    unsigned barriers; /* how many it has passed, counting its creator's */
    bool uses_thread;
    const char *outer_taskgroup;
    unsigned open_taskgroups;
    char children, taskgroups[TASKGROUP_DEPTH], sections;
    struct oriel_fork *before_sections;
    struct oriel_actor *outside_section;
    bool in_section;
};

static _Thread_local struct task *running, initial_task;
static _Thread_local char this_thread;

static struct task *current(void) { return running ? running : &initial_task; }

static void release(const volatile void *object) { oriel_thread_hooks->release(object); }
static void acquire(const volatile void *object) { oriel_thread_hooks->acquire(object); }

static const char *barrier_of(const struct task *task) {
    return &task->team->barriers[task->barriers % 2];
}

/* A task that asks for its thread's number may use that thread's own data, as earlier ones did. */
int __wrap_omp_get_thread_num(void) {
    struct task *task = current();
    if (!task->uses_thread) acquire(&this_thread);
    task->uses_thread = true;
    return __real_omp_get_thread_num();
}

static void leave_thread(struct task *task) {
    if (task->uses_thread) release(&this_thread);
    task->uses_thread = false;
}

static void start_sections(struct task *task) {
    release(&this_thread);
    if (omp_get_num_threads() > 1) task->before_sections = oriel_thread_hooks->fork();
}

static void end_section(struct task *task) {
    if (!task->in_section) return;
    leave_thread(task);
    release(&task->sections);
    oriel_thread_hooks->end(task->outside_section);
    task->in_section = false;
}

/* Takes the number of the thread's next section, or 0 if none is left. */
static unsigned begin_section(unsigned number) {
    struct task *task = current();
    end_section(task);
    if (!task->before_sections) return number;
    if (number) {
        task->outside_section = oriel_thread_hooks->begin(task->before_sections);
        task->in_section = true;
        task->uses_thread = false;
    } else {
        acquire(&task->sections);
        oriel_thread_hooks->drop_fork(task->before_sections);
        task->before_sections = NULL;
    }
    return number;
}

unsigned __real_GOMP_sections_start(unsigned count);
unsigned __wrap_GOMP_sections_start(unsigned count) {
    start_sections(current());
    return begin_section(__real_GOMP_sections_start(count));
}

unsigned __real_GOMP_sections_next(void);
unsigned __wrap_GOMP_sections_next(void) { return begin_section(__real_GOMP_sections_next()); }

static void oriel_run_implicit_task(void *argument) {
    struct task task = {.team = argument}, *outer = running;
    bool is_primary = __real_omp_get_thread_num() == 0;
    struct oriel_actor *resumed = is_primary ? NULL : oriel_thread_hooks->begin(task.team->fork);
    running = &task;
    if (task.team->starts_with_sections) start_sections(&task);
    task.team->body(task.team->data);
    release(&this_thread);
    release(barrier_of(&task));
    running = outer;
    if (!is_primary) oriel_thread_hooks->end(resumed);
}

struct region {
    struct team team;
    const void *shared_before;
};

static void *open_region(struct region *region, body_fn *body, void *data) {
    region->team.body = body;
    region->team.data = data;
    region->team.fork = oriel_thread_hooks->fork();
    if (!running) region->shared_before = oriel_thread_hooks->share_stack(region);
    return &region->team;
}

static void close_region(struct region *region) {
    acquire(&region->team.barriers[0]);
    acquire(&region->team.barriers[1]);
    oriel_thread_hooks->drop_fork(region->team.fork);
    if (!running) oriel_thread_hooks->share_stack(region->shared_before);
}

#define LIST(...) __VA_ARGS__
#define REGION(name, has_sections, parameters, arguments)                                          \
    void __real_##name(body_fn *body, void *data, unsigned threads, LIST parameters);              \
    void __wrap_##name(body_fn *body, void *data, unsigned threads, LIST parameters) {             \
        struct region region = {.team.starts_with_sections = (has_sections)};                      \
        __real_##name(oriel_run_implicit_task, open_region(&region, body, data), threads,          \
                      LIST arguments);                                                             \
        close_region(&region);                                                                     \
    }
#define CHUNKED_LOOP(name)                                                                         \
    REGION(name, false, (long start, long end, long step, long chunk, unsigned flags),             \
           (start, end, step, chunk, flags))
#define RUNTIME_LOOP(name)                                                                         \
    REGION(name, false, (long start, long end, long step, unsigned flags),                         \
           (start, end, step, flags))

REGION(GOMP_parallel, false, (unsigned flags), (flags))
REGION(GOMP_parallel_sections, true, (unsigned count, unsigned flags), (count, flags))
CHUNKED_LOOP(GOMP_parallel_loop_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_guided)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_dynamic)
CHUNKED_LOOP(GOMP_parallel_loop_nonmonotonic_guided)
RUNTIME_LOOP(GOMP_parallel_loop_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_nonmonotonic_runtime)
RUNTIME_LOOP(GOMP_parallel_loop_maybe_nonmonotonic_runtime)

static void arrive(void) {
    release(&this_thread);
    if (current()->team) release(barrier_of(current()));
}

static void depart(void) {
    struct task *task = current();
    acquire(task->team ? barrier_of(task) : &task->children);
    task->barriers++;
}

#define BARRIER(name)                                                                              \
    void __real_##name(void);                                                                      \
    void __wrap_##name(void) {                                                                     \
        arrive();                                                                                  \
        __real_##name();                                                                           \
        depart();                                                                                  \
    }

BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)
BARRIER(GOMP_sections_end)

static const char *ordered(void) { return current()->team ? &current()->team->ordered : NULL; }
static const char *copied(void) { return current()->team ? &current()->team->copied : NULL; }

/* Each module has a copy of this file. So a lock that all modules share is named by a fixed number,
 * and not by the address of a variable. */
#define UNNAMED_CRITICAL ((const void *)1)
#define ATOMIC_LOCK ((const void *)2)

#define ACQUIRES(name, object, parameters, arguments)                                              \
    void __real_##name parameters;                                                                 \
    void __wrap_##name parameters {                                                                \
        __real_##name arguments;                                                                   \
        acquire(object);                                                                           \
    }
#define RELEASES(name, object, parameters, arguments)                                              \
    void __real_##name parameters;                                                                 \
    void __wrap_##name parameters {                                                                \
        release(object);                                                                           \
        __real_##name arguments;                                                                   \
    }

ACQUIRES(GOMP_critical_start, UNNAMED_CRITICAL, (void), ())
RELEASES(GOMP_critical_end, UNNAMED_CRITICAL, (void), ())
ACQUIRES(GOMP_critical_name_start, name, (void **name), (name))
RELEASES(GOMP_critical_name_end, name, (void **name), (name))
ACQUIRES(GOMP_atomic_start, ATOMIC_LOCK, (void), ())
RELEASES(GOMP_atomic_end, ATOMIC_LOCK, (void), ())
ACQUIRES(GOMP_ordered_start, ordered(), (void), ())
RELEASES(GOMP_ordered_end, ordered(), (void), ())
RELEASES(GOMP_single_copy_end, copied(), (void *data), (data))
ACQUIRES(omp_set_lock, lock, (void *lock), (lock))
RELEASES(omp_unset_lock, lock, (void *lock), (lock))
ACQUIRES(omp_set_nest_lock, lock, (void *lock), (lock))
RELEASES(omp_unset_nest_lock, lock, (void *lock), (lock))
ACQUIRES(GOMP_taskwait, &current()->children, (void), ())
ACQUIRES(GOMP_taskwait_depend, &current()->children, (void **depend), (depend))

static int acquire_if(int taken, const void *lock) {
    if (taken) acquire(lock);
    return taken;
}

int __real_omp_test_lock(void *lock);
int __wrap_omp_test_lock(void *lock) { return acquire_if(__real_omp_test_lock(lock), lock); }

int __real_omp_test_nest_lock(void *lock);
int __wrap_omp_test_nest_lock(void *lock) {
    return acquire_if(__real_omp_test_nest_lock(lock), lock);
}

/* Fortran's names. */
ACQUIRES(omp_set_lock_, lock, (void *lock), (lock))
RELEASES(omp_unset_lock_, lock, (void *lock), (lock))
ACQUIRES(omp_set_nest_lock_, lock, (void *lock), (lock))
RELEASES(omp_unset_nest_lock_, lock, (void *lock), (lock))

int __real_omp_test_lock_(void *lock);
int __wrap_omp_test_lock_(void *lock) { return acquire_if(__real_omp_test_lock_(lock), lock); }

int __real_omp_test_nest_lock_(void *lock);
int __wrap_omp_test_nest_lock_(void *lock) {
    return acquire_if(__real_omp_test_nest_lock_(lock), lock);
}

int __wrap_omp_get_thread_num_(void) { return __wrap_omp_get_thread_num(); }

void *__real_GOMP_single_copy_start(void);
void *__wrap_GOMP_single_copy_start(void) {
    void *data = __real_GOMP_single_copy_start();
    if (data) acquire(copied());
    return data;
}

static const char *taskgroup_of(const struct task *task) {
    return task->open_taskgroups ? &task->taskgroups[task->open_taskgroups % TASKGROUP_DEPTH]
                                 : task->outer_taskgroup;
}

void __real_GOMP_taskgroup_start(void);
void __wrap_GOMP_taskgroup_start(void) {
    current()->open_taskgroups++;
    __real_GOMP_taskgroup_start();
}

void __real_GOMP_taskgroup_end(void);
void __wrap_GOMP_taskgroup_end(void) {
    release(&this_thread);
    __real_GOMP_taskgroup_end();
    acquire(taskgroup_of(current()));
    current()->open_taskgroups--;
}

/* Starts the block that libgomp keeps for a task. Its dependences and its own data follow. */
struct spawn {
    body_fn *body;
    struct oriel_fork *fork;
    struct task task;
    const char *siblings;
    size_t data_offset, dependence_count;
    /* These last only while the block is being made. */
    void *data, **depend;
    void (*copy)(void *to, void *from);
    size_t data_bytes;
};

/* libgomp's list has a short and a long header, and the long one may be followed by depobjs. */
static size_t count_dependences(void **depend) { return (size_t)depend[depend[0] ? 0 : 1]; }

static const void *dependence(void **depend, size_t i) {
    if (depend[0]) return depend[2 + i];
    size_t plain = (size_t)depend[2] + (size_t)depend[3] + (size_t)depend[4];
    return i < plain ? depend[5 + i] : *(void **)depend[5 + i];
}

static void oriel_make_block(void *block, void *argument) {
    struct spawn *spawn = block;
    *spawn = *(struct spawn *)argument;
    const void **dependences = (const void **)(spawn + 1);
    for (size_t i = 0; i < spawn->dependence_count; i++)
        dependences[i] = dependence(spawn->depend, i);
    char *data = (char *)block + spawn->data_offset;
    if (spawn->copy) spawn->copy(data, spawn->data);
    for (size_t i = 0; !spawn->copy && i < spawn->data_bytes; i++)
        data[i] = ((const volatile char *)spawn->data)[i]; /* memcpy would be a checked access */
    spawn->fork = oriel_thread_hooks->fork();
}

static void oriel_run_explicit_task(void *block) {
    struct spawn *spawn = block;
    const void **dependences = (const void **)(spawn + 1);
    struct task task = spawn->task, *outer = running;
    if (outer && outer->uses_thread) release(&this_thread);
    struct oriel_actor *resumed = oriel_thread_hooks->begin(spawn->fork);
    oriel_thread_hooks->drop_fork(spawn->fork);
    for (size_t i = 0; i < spawn->dependence_count; i++) acquire(dependences[i]);
    running = &task;
    spawn->body((char *)block + spawn->data_offset);
    running = outer;
    leave_thread(&task);
    for (size_t i = 0; i < spawn->dependence_count; i++) release(dependences[i]);
    release(spawn->siblings);
    if (task.outer_taskgroup) release(task.outer_taskgroup);
    release(barrier_of(&task));
    oriel_thread_hooks->end(resumed);
    if (outer && outer->uses_thread) acquire(&this_thread);
}

void __real_GOMP_task(body_fn *body, void *data, void (*copy)(void *, void *), long bytes,
                      long alignment, bool deferrable, unsigned flags, void **depend, int priority,
                      void *detach);
void __wrap_GOMP_task(body_fn *body, void *data, void (*copy)(void *, void *), long bytes,
                      long alignment, bool deferrable, unsigned flags, void **depend, int priority,
                      void *detach) {
    enum { HAS_DEPENDENCES = 1 << 3, IS_DETACHED = 1 << 13 };
    struct task *parent = current();
    /* Outside a team a task runs at once. With detached ones, the PE is a single actor. */
    if (!parent->team || flags & IS_DETACHED) {
        __real_GOMP_task(body, data, copy, bytes, alignment, deferrable, flags, depend, priority,
                         detach);
        return;
    }
    struct spawn spawn = {.body = body,
                          .task = {.team = parent->team,
                                   .barriers = parent->barriers,
                                   .outer_taskgroup = taskgroup_of(parent)},
                          .siblings = &parent->children,
                          .dependence_count =
                              flags & HAS_DEPENDENCES ? count_dependences(depend) : 0,
                          .data = data,
                          .depend = depend,
                          .copy = copy,
                          .data_bytes = bytes};
    if (alignment < (long)_Alignof(struct spawn)) alignment = _Alignof(struct spawn);
    size_t header = sizeof spawn + spawn.dependence_count * sizeof *depend;
    spawn.data_offset = (header + alignment - 1) / alignment * alignment;
    __real_GOMP_task(oriel_run_explicit_task, &spawn, oriel_make_block,
                     (long)spawn.data_offset + bytes, alignment, deferrable, flags, depend,
                     priority, detach);
    if (!deferrable || omp_in_final()) acquire(&parent->children);
}
