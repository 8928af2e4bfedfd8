/* All PEs draw the same script, in which a buffer passes from PE to PE by sound means. The second
 * argument names a step that leaves out its completion, which makes a race. */
#include "expect.h"
#include "seeded.h"

#include <shmem.h>
#include <stdbool.h>

enum { STEPS = 150, BYTES = 64 };
enum handoff {
    QUIET_AND_FLAG,
    FENCE_AND_FLAG,
    FENCE_AND_FETCH,
    SIGNAL,
    PE_QUIET_AND_SYNC,
    HANDOFFS
};

static unsigned char buffer[BYTES];
static uint64_t flags[STEPS];

struct step {
    int number, from, to, home;
    size_t start, length;
    enum handoff handoff;
    shmem_ctx_t context;
    bool nonblocking, careless;
};

static void send(const struct step *s) {
    static unsigned char sources[STEPS][BYTES];
    unsigned char *source = sources[s->number], *dest = buffer + s->start;
    uint64_t *flag = &flags[s->number];
    for (size_t i = 0; i < s->length; i++) source[i] = (unsigned char)s->number;
    if (s->handoff == SIGNAL && !s->careless) {
        shmem_ctx_putmem_signal(s->context, dest, source, s->length, flag, 1, SHMEM_SIGNAL_SET,
                                s->home);
        return;
    }
    (s->nonblocking ? shmem_ctx_putmem_nbi : shmem_ctx_putmem)(s->context, dest, source, s->length,
                                                               s->home);
    bool fences = s->handoff == FENCE_AND_FLAG || s->handoff == FENCE_AND_FETCH;
    if (!s->careless) {
        if (fences) shmem_ctx_fence(s->context);
        if (s->handoff == QUIET_AND_FLAG) shmem_ctx_quiet(s->context);
        if (s->handoff == PE_QUIET_AND_SYNC) shmem_ctx_pe_quiet(s->context, &s->home, 1);
    }
    if (s->handoff == PE_QUIET_AND_SYNC) return;
    if (s->handoff == FENCE_AND_FETCH) shmem_ctx_uint64_atomic_fetch(s->context, flag, s->home);
    bool at_home = s->handoff == FENCE_AND_FLAG || s->handoff == SIGNAL;
    shmem_ctx_uint64_atomic_set(s->context, flag, 1, at_home ? s->home : s->to);
}

static void receive(const struct step *s) {
    uint64_t *flag = &flags[s->number];
    if (s->handoff == FENCE_AND_FLAG || s->handoff == SIGNAL)
        while (!shmem_uint64_atomic_fetch(flag, s->home)) shmem_uint64_test(flag, SHMEM_CMP_EQ, 2);
    else if (s->handoff != PE_QUIET_AND_SYNC)
        shmem_uint64_wait_until(flag, SHMEM_CMP_EQ, 1);
    EXPECT_EQ(shmem_uchar_g(&buffer[s->start + s->length - 1], s->home), s->number);
}

int main(int argc, char **argv) {
    EXPECT_EQ(argc, 3);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    long careless_step = strtol(argv[2], NULL, 10);
    shmem_init();
    int me = shmem_my_pe(), pes = shmem_n_pes();
    shmem_ctx_t contexts[2] = {SHMEM_CTX_DEFAULT};
    EXPECT_EQ(shmem_ctx_create(0, &contexts[1]), 0);
    struct step s = {0};
    for (s.number = 0; s.number < STEPS; s.number++) {
        s.from = s.to;
        s.to = (s.from + 1 + (int)draw_below(&seed, pes - 1)) % pes;
        s.home = (int)draw_below(&seed, pes);
        s.start = draw_below(&seed, BYTES);
        s.length = 1 + draw_below(&seed, BYTES - s.start);
        s.handoff = draw_below(&seed, HANDOFFS);
        s.context = contexts[draw_below(&seed, 2)];
        s.nonblocking = draw_below(&seed, 2);
        s.careless = s.number == careless_step;
        if (me == s.from) send(&s);
        if (s.handoff == PE_QUIET_AND_SYNC) shmem_sync_all();
        if (me == s.to) receive(&s);
    }
    shmem_finalize();
    return 0;
}
