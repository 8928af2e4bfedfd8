/* Random traffic, held against a model of the standard's ordering. Arguments: first seed, rounds.
 *
 * In each round one PE issues a random program, which every PE can work out from the seed. A write
 * carries its own step number, and writes to one cell are always ordered, so a cell's words only
 * grow. The other PEs watch their cells meanwhile. On seeing a step, a PE checks that all steps
 * which the model puts before it have arrived: in its own memory, and as a witness in that of other
 * PEs. */
#include "seeded.h"
#include "writes.h"

#include <limits.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

/* Step numbers fit a byte, so a word that is read in mid-write holds the old number or the new. */
enum { STEPS = 120, CONTEXTS = 3, CELLS = 6, NEVER = INT_MAX, PATIENCE_SECONDS = 20 };

enum kind { WRITE, GET, GET_NBI, IGET, FETCH, FENCE, QUIET, PE_QUIET, SESSION_START, SESSION_STOP };

struct step {
    enum kind kind;
    int context, target, cell;
    enum write write; /* for a get, only its size counts */
    int old;          /* the cell's previous write */
    int signals;      /* the cell's count, this step included */
    bool awaited;     /* the origin goes on only when the target has seen and checked this step */
    int fenced_at, completed_at;
};

static struct step steps[STEPS + 3]; /* from 1 */
static int last_step;
static uint64_t round_seed;
static int me, pes, origin;

static struct cell global_cells[CELLS / 2], *heap_cells;
static shmem_ctx_t contexts[CONTEXTS], observing;
static int acknowledged, finished;

static struct cell *cell_at(int cell) {
    return cell % 2 ? &global_cells[cell / 2] : &heap_cells[cell / 2];
}

/* The model: whether step `i` must have taken effect when step `j` does. */
static bool precedes(int i, int j) {
    const struct step *a = &steps[i], *b = &steps[j];
    bool fence_applies = a->kind == WRITE && (b->kind == WRITE || b->kind == FETCH) &&
                         a->context == b->context && a->target == b->target;
    return a->completed_at < j || (fence_applies && a->fenced_at < j);
}

static void append(struct step step) {
    int j = ++last_step;
    bool returns_value = step.kind == WRITE ? step.write == SWAP || step.write == COMPARE_SWAP
                                            : step.kind != GET_NBI;
    step.fenced_at = NEVER;
    step.completed_at = returns_value ? j : NEVER;
    steps[j] = step;
    for (struct step *earlier = &steps[1]; earlier < &steps[j]; earlier++) {
        if (earlier->context != step.context) continue;
        if (step.kind == FENCE && earlier->fenced_at == NEVER) earlier->fenced_at = j;
        bool completes =
            step.kind == QUIET || (step.kind == PE_QUIET && earlier->target == step.target);
        if (completes && earlier->completed_at == NEVER) earlier->completed_at = j;
    }
}

/* The last step so far that wrote the cell, or that used it in any way; or else 0. */
static int last_use(const struct step *like, int before, bool writes_only) {
    for (int i = before - 1; i > 0; i--)
        if (steps[i].kind <= (writes_only ? WRITE : FETCH) && steps[i].target == like->target &&
            steps[i].cell == like->cell)
            return i;
    return 0;
}

/* Puts the weakest ordering that will do between an access and the cell's previous one. */
static void append_access(struct step step, uint64_t *seed) {
    int previous = last_use(&step, last_step + 1, false);
    steps[last_step + 1] = step;
    if (previous && !precedes(previous, last_step + 1)) {
        const struct step *p = &steps[previous];
        bool fence_will_do = p->kind == WRITE && p->context == step.context &&
                             (step.kind == WRITE || step.kind == FETCH);
        enum kind kind = fence_will_do ? FENCE : draw_below(seed, 2) ? QUIET : PE_QUIET;
        append((struct step){.kind = kind, .context = p->context, .target = p->target});
    }
    step.old = last_use(&step, last_step + 1, true);
    step.signals = steps[step.old].signals + (step.kind == WRITE && has_signal(step.write));
    append(step);
}

static void generate(uint64_t seed) {
    static const enum kind mix[] = {
        WRITE,    WRITE, WRITE,   WRITE, WRITE, WRITE,         WRITE,       WRITE, WRITE,
        WRITE,    WRITE, WRITE,   FENCE, FENCE, FENCE,         FENCE,       FENCE, QUIET,
        PE_QUIET, GET,   GET_NBI, IGET,  FETCH, SESSION_START, SESSION_STOP};
    struct step step = {.target = (origin + 1) % pes};
    for (last_step = 0; last_step < STEPS;) {
        /* Runs on one context and to one target are where a fence matters. */
        if (draw_below(&seed, 6) == 0) step.context = (int)draw_below(&seed, CONTEXTS);
        if (draw_below(&seed, 4) == 0) step.target = (int)draw_below(&seed, (uint64_t)pes);
        step.kind = mix[draw_below(&seed, sizeof mix / sizeof *mix)];
        step.cell = (int)draw_below(&seed, CELLS);
        step.write = (enum write)draw_below(&seed, WRITES);
        if (draw_below(&seed, 5) == 0) step.write = PUT_LARGE_NBI;
        if (step.kind == IGET || step.kind == FETCH) step.write = step.kind == IGET ? IPUT : P;
        step.awaited = step.kind == WRITE && step.target != origin && draw_below(&seed, 3) == 0;
        if (step.kind <= FETCH)
            append_access(step, &seed);
        else
            append(step);
    }
}

static void describe(int j) {
    static const char *const names[] = {"write",         "get",         "get_nbi", "iget",
                                        "fetch",         "fence",       "quiet",   "pe_quiet",
                                        "session start", "session stop"};
    const struct step *s = &steps[j];
    fprintf(stderr, "  step %d: %s (%s), context %d, PE %d, cell %d\n", j, names[s->kind],
            write_names[s->write], s->context, s->target, s->cell);
}

static void expect_order(bool holds, int earlier, int later) {
    if (holds) return;
    fprintf(stderr, "the model is broken with seed %llu, origin %d\n",
            (unsigned long long)round_seed, origin);
    describe(earlier);
    describe(later);
    EXPECT(holds);
}

static bool covers(enum write write, size_t word) {
    return word % stride_of(write) == 0 && word / stride_of(write) < words_of(write);
}

/* What a get has brought must be what the earlier writes left. */
static void check_read(int j, const uint64_t *words) {
    size_t stride = steps[j].kind == IGET ? STRIDE : 1;
    for (size_t i = 0; i < words_of(steps[j].write); i++) {
        int writer = steps[j].old;
        while (writer && !covers(steps[writer].write, i * stride)) writer = steps[writer].old;
        expect_order(words[i] == (uint64_t)writer, writer, j);
    }
}

static void check_completed_at(int j, const struct buffers *buffers) {
    for (int i = 1; i <= last_step; i++) {
        if (steps[i].completed_at != j || steps[i].kind > FETCH) continue;
        if (steps[i].kind != WRITE)
            check_read(i, buffers[i].source);
        else if (steps[i].write == FETCH_ADD_NBI)
            expect_order(buffers[i].fetched == (uint64_t)steps[i].old, steps[i].old, i);
    }
}

static void issue(int j, struct buffers *buffers) {
    const struct step *s = &steps[j];
    shmem_ctx_t ctx = contexts[s->context];
    struct cell *cell = cell_at(s->cell);
    size_t count = words_of(s->write);
    if (s->kind <= FETCH) memset(buffers->source, 0xff, count * sizeof *buffers->source);
    buffers->fetched = UINT64_MAX;
    switch (s->kind) {
    case WRITE:
        write_cell(ctx, s->write, cell, (uint64_t)s->old, (uint64_t)j, s->target, buffers);
        break;
    case GET: shmem_get(ctx, buffers->source, cell->words, count, s->target); break;
    case GET_NBI: shmem_get_nbi(ctx, buffers->source, cell->words, count, s->target); break;
    case IGET: shmem_iget(ctx, buffers->source, cell->words, 1, STRIDE, count, s->target); break;
    case FETCH: buffers->source[0] = shmem_atomic_fetch(ctx, cell->words, s->target); break;
    case FENCE: shmem_ctx_fence(ctx); break;
    case QUIET: shmem_ctx_quiet(ctx); break;
    case PE_QUIET: shmem_ctx_pe_quiet(ctx, &s->target, 1); break;
    case SESSION_START: shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0); break;
    case SESSION_STOP: shmem_ctx_session_stop(ctx);
    }
}

static void give_up(int signal_number) {
    static const char text[] = "the model is broken: a write was never seen\n";
    (void)signal_number;
    _exit(write(STDERR_FILENO, text, sizeof text - 1) < 0 ? 2 : 1);
}

/* A write is never seen if it does not leave, or if an earlier one lands on top of it. */
static void await_observer(int j) {
    signal(SIGALRM, give_up);
    alarm(PATIENCE_SECONDS);
    shmem_wait_until(&acknowledged, SHMEM_CMP_GE, j);
    alarm(0);
}

static void run_origin(void) {
    struct buffers *buffers = calloc((size_t)last_step + 1, sizeof *buffers);
    for (int j = 1; j <= last_step; j++) {
        issue(j, &buffers[j]);
        check_completed_at(j, buffers);
        if (steps[j].awaited) await_observer(j);
    }
    for (int i = 0; i < CONTEXTS; i++) {
        shmem_ctx_session_stop(contexts[i]);
        shmem_ctx_quiet(contexts[i]);
    }
    check_completed_at(NEVER, buffers);
    free(buffers);
    for (int pe = 0; pe < pes; pe++) shmem_atomic_set(&finished, 1, pe);
}

static uint64_t look_at(const uint64_t *word, int pe) {
    return pe == me ? __atomic_load_n(word, __ATOMIC_ACQUIRE) : shmem_g(observing, word, pe);
}

/* From the last word back, since that one arrives last. A witness looks no further. */
static bool data_has_arrived(int i) {
    const struct step *s = &steps[i];
    for (size_t word = words_of(s->write); word-- > 0;) {
        if (look_at(&cell_at(s->cell)->words[word * stride_of(s->write)], s->target) < (uint64_t)i)
            return false;
        if (s->target != me) break;
    }
    return true;
}

static bool has_arrived(int i) {
    const struct step *s = &steps[i];
    return data_has_arrived(i) &&
           (!has_signal(s->write) ||
            look_at(&cell_at(s->cell)->signal, s->target) >= (uint64_t)s->signals);
}

static void check_predecessors(int j, bool *checked) {
    for (int witnessing = 0; witnessing < 2; witnessing++)
        for (int i = j - 1; i > 0; i--) {
            if (checked[i] || steps[i].kind != WRITE || (steps[i].target != me) != witnessing ||
                !precedes(i, j))
                continue;
            expect_order(has_arrived(i), i, j);
            checked[i] = true;
        }
}

/* Whether there is nothing more to learn from this write to this PE. */
static bool observe(int j, bool *checked) {
    const struct step *s = &steps[j];
    const struct cell *cell = cell_at(s->cell);
    if (look_at(&cell->signal, me) >= (uint64_t)s->signals && has_signal(s->write))
        expect_order(data_has_arrived(j), j, j);
    else if (look_at(cell->words, me) < (uint64_t)j)
        return false;
    check_predecessors(j, checked);
    if (has_signal(s->write) && look_at(&cell->signal, me) < (uint64_t)s->signals) return false;
    if (has_signal(s->write)) expect_order(data_has_arrived(j), j, j);
    if (s->awaited) {
        shmem_atomic_set(observing, &acknowledged, j, origin);
        shmem_ctx_quiet(observing);
    }
    return true;
}

static void run_observer(void) {
    bool checked[STEPS + 3] = {false}, observed[STEPS + 3] = {false};
    while (!shmem_test(&finished, SHMEM_CMP_NE, 0))
        for (int j = last_step; j > 0; j--)
            if (steps[j].kind == WRITE && steps[j].target == me && !observed[j])
                observed[j] = observe(j, checked);
}

static void check_end_state(void) {
    for (int cell = 0; cell < CELLS; cell++) {
        int j = last_step + 1;
        steps[j] = (struct step){.kind = GET, .target = me, .cell = cell, .write = PUT_LARGE};
        steps[j].old = last_use(&steps[j], j, true);
        check_read(j, cell_at(cell)->words);
        expect_order(cell_at(cell)->signal == (uint64_t)steps[steps[j].old].signals, steps[j].old,
                     j);
        memset(cell_at(cell), 0, sizeof(struct cell));
    }
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    uint64_t first_seed = strtoull(argv[1], NULL, 10), rounds = strtoull(argv[2], NULL, 10);
    shmem_init();
    me = shmem_my_pe();
    pes = shmem_n_pes();
    heap_cells = shmem_calloc(CELLS / 2, sizeof *heap_cells);
    contexts[0] = SHMEM_CTX_DEFAULT;
    EXPECT_EQ(shmem_ctx_create(0, &contexts[1]), 0);
    EXPECT_EQ(shmem_ctx_create(SHMEM_CTX_PRIVATE, &contexts[2]), 0);
    EXPECT_EQ(shmem_ctx_create(0, &observing), 0);
    for (round_seed = first_seed; round_seed < first_seed + rounds; round_seed++) {
        origin = (int)(round_seed % (uint64_t)pes);
        generate(round_seed);
        (me == origin ? run_origin : run_observer)();
        shmem_barrier_all();
        check_end_state();
        acknowledged = finished = 0;
        shmem_barrier_all();
    }
    shmem_ctx_destroy(contexts[2]);
    shmem_finalize();
}
