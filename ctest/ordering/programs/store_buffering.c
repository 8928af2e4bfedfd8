/* Two PEs each write a word of PE 0, order, and read the other's word. Were both to miss the
 * other's write, a read would have passed a write, as a processor's store buffer lets it.
 *
 * That takes two cores at the same moment. So each pair takes turns with a control that has no
 * ordering, until the control has gone wrong so often that the pair could not have been lucky. */
#define _GNU_SOURCE
#include "expect.h"

#include <sched.h>
#include <shmem.h>
#include <stdbool.h>
#include <time.h>

enum { MAX_STEPS = 4000, WRONG_CONTROLS = 12, MAX_SECONDS = 30 };

enum write { P, STORE, PUT_NBI, IPUT, SET, ADD, SIGNAL_SET, PUT_SIGNAL, WRITES };
enum order { NOTHING, FENCE, QUIET, PE_QUIET };
enum read { FETCH, FETCH_NBI, FAILED_COMPARE_SWAP, FETCH_ADD, G, GET_NBI, READS };

struct line {
    _Alignas(128) uint64_t word;
    uint64_t other[2];
};

static struct line *lines; /* one for each PE, one to meet on, and one to contend for */
static uint64_t seen[MAX_STEPS + 1], others[MAX_STEPS + 1];
static uint64_t steps;
static bool direct;

static void take_own_core(void) {
#ifdef __linux__
    cpu_set_t allowed, own;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    CPU_ZERO(&own);
    for (int core = 0, rank = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed) && rank++ % 2 == shmem_my_pe()) CPU_SET(core, &own);
    if (CPU_COUNT(&own) > 0) sched_setaffinity(0, sizeof own, &own);
#endif
}

/* A barrier may give the core away. After a few exchanges by spinning, both PEs are running. */
static void meet(void) {
    if (!direct) {
        shmem_barrier_all();
        return;
    }
    static uint64_t exchanges;
    uint64_t *own = &lines[2].word, *other = shmem_ptr(own, 1 - shmem_my_pe());
    for (int i = 0; i < 3; i++) {
        __atomic_store_n(other, ++exchanges, __ATOMIC_SEQ_CST);
        while (__atomic_load_n(own, __ATOMIC_SEQ_CST) < exchanges) continue;
    }
}

static void write_word(shmem_ctx_t ctx, enum write write, struct line *line, uint64_t value) {
    static uint64_t sources[MAX_STEPS + 2];
    uint64_t *word = &line->word, *mapped = write == STORE ? shmem_ptr(word, 0) : NULL;
    sources[value] = value;
    switch (write) {
    case PUT_NBI: shmem_put_nbi(ctx, word, &sources[value], 1, 0); break;
    case IPUT: shmem_iput(ctx, word, &sources[value], 2, 1, 2, 0); break;
    case SET: shmem_atomic_set(ctx, word, value, 0); break;
    case ADD: shmem_atomic_inc(ctx, word, 0); break;
    case SIGNAL_SET: shmem_signal_set(ctx, word, value, 0); break;
    case PUT_SIGNAL:
        shmem_put_signal(ctx, line->other, &value, 1, word, value, SHMEM_SIGNAL_SET, 0);
        break;
    default:
        if (mapped)
            *(volatile uint64_t *)mapped = value;
        else
            shmem_p(ctx, word, value, 0);
    }
}

static void read_word(shmem_ctx_t ctx, enum read read, uint64_t *word, uint64_t *value) {
    switch (read) {
    case FETCH: *value = shmem_atomic_fetch(ctx, word, 0); break;
    case FETCH_NBI: shmem_atomic_fetch_nbi(ctx, value, word, 0); break;
    case FAILED_COMPARE_SWAP:
        *value = shmem_atomic_compare_swap(ctx, word, UINT64_MAX, 0, 0);
        break;
    case FETCH_ADD: *value = shmem_atomic_fetch_add(ctx, word, 0, 0); break;
    case G: *value = shmem_g(ctx, word, 0); break;
    default: shmem_get_nbi(ctx, value, word, 1, 0);
    }
}

/* Whether some step of each PE missed the other's. Both PEs get the same answer. */
static bool both_missed(shmem_ctx_t ctx, enum write write, enum order order, enum read read) {
    int me = shmem_my_pe();
    volatile uint64_t *contended = shmem_ptr(&lines[3].word, direct ? 0 : me);
    lines[me].word = lines[1 - me].word = 0;
    meet();
    for (uint64_t step = 1; step <= steps; step++) {
        *contended = step; /* a slow store keeps the next one in the store buffer for longer */
        write_word(ctx, write, &lines[me], step);
        if (order == FENCE) shmem_ctx_fence(ctx);
        if (order == QUIET) shmem_ctx_quiet(ctx);
        if (order == PE_QUIET) shmem_ctx_pe_quiet(ctx, &(int){0}, 1);
        read_word(ctx, read, &lines[1 - me].word, &seen[step]);
    }
    shmem_ctx_quiet(ctx);
    shmem_put(others, seen, steps + 1, 1 - me);
    meet();
    for (uint64_t step = 1; step <= steps; step++)
        for (int pe = 0; pe < 2; pe++) {
            uint64_t missed = (pe == me ? seen : others)[step] + 1;
            if (missed <= steps && (pe == me ? others : seen)[missed] < step) return true;
        }
    return false;
}

static bool time_is_up(time_t deadline) {
    static int up;
    if (shmem_my_pe() == 0) up = time(NULL) > deadline;
    meet();
    return shmem_g(&up, 0);
}

/* Says whether the control went wrong often enough. */
static bool check(shmem_ctx_t ctx, enum write write, enum order order, enum read read,
                  time_t deadline) {
    int wrong_controls = 0;
    do {
        bool read_passed_write = both_missed(ctx, write, order, read);
        if (read_passed_write) fprintf(stderr, "write %d, order %d, read %d\n", write, order, read);
        EXPECT(!read_passed_write);
        wrong_controls += direct && both_missed(SHMEM_CTX_DEFAULT, P, NOTHING, FETCH);
    } while (wrong_controls < WRONG_CONTROLS && !time_is_up(deadline));
    return wrong_controls == WRONG_CONTROLS;
}

int main(void) {
    shmem_init();
    lines = shmem_align(sizeof *lines, 4 * sizeof *lines);
    lines[2].word = 0;
    direct = shmem_team_n_pes(SHMEM_TEAM_SHARED) == 2;
    if (direct) take_own_core();
    shmem_barrier_all();
    steps = direct ? MAX_STEPS : 20;
    time_t deadline = direct ? time(NULL) + MAX_SECONDS : 0;
    shmem_ctx_t contexts[2] = {SHMEM_CTX_DEFAULT};
    EXPECT_EQ(shmem_ctx_create(0, &contexts[1]), 0);
    bool conclusive = true;
    for (enum write write = 0; write < WRITES; write++)
        for (enum read read = 0; read < READS; read++) {
            shmem_ctx_t ctx = contexts[(write + read) % 2];
            /* An atomic that writes may not meet a put, and a fence does not order gets. */
            if (read == FETCH_ADD && write < SET) continue;
            if (read < G) conclusive &= check(ctx, write, FENCE, read, deadline);
            if (read == FETCH || read >= G)
                conclusive &= check(ctx, write, read == GET_NBI ? PE_QUIET : QUIET, read, deadline);
        }
    if (shmem_my_pe() == 0 && direct && !conclusive) puts("inconclusive");
    shmem_finalize();
}
