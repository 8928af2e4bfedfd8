#include "tools/check/chaos/lock_order.h"

#include "base/clock.h"
#include "base/hash.h"
#include "tools/common/runtime.h"

/* A PE's nth attempt on a lock belongs to round n, and the seed gives each PE a turn in that round.
 * Only the first rounds have delays long enough to outweigh a busy machine's noise, so a run takes
 * at most 2 s longer. */
enum {
    SLOW_ROUNDS = 6,
    ROUNDS = 256,
    LONGEST_TURN_NS = 25000000,
    SLOW_ROUND_NS = 200000000,
    QUICK_ROUND_NS = 2000000,
};

static uint64_t job_seed;
static _Atomic uint64_t rounds, rest_of_round_ns;

void oriel_lock_order_start(uint64_t seed) {
    job_seed = oriel_random(&seed);
    rounds = rest_of_round_ns = 0;
}

static uint64_t draw(uint64_t round, int pe) {
    return oriel_random(&(uint64_t){job_seed + (round << 32) + (uint64_t)pe});
}

static uint64_t own_turn(uint64_t round) {
    uint64_t turn = 0, own = draw(round, oriel_runtime.job->pe);
    for (int pe = 0; pe < oriel_runtime.job->npes; pe++) turn += draw(round, pe) < own;
    return turn;
}

void oriel_lock_order_delay(const struct oriel_call *call) {
    if (call->kind == ORIEL_CALL_COLLECTIVE || call->kind == ORIEL_CALL_HEAP)
        rest_of_round_ns = 0; /* the PEs leave it together */
    if (call->kind != ORIEL_CALL_LOCK || call->by_handler || oriel_runtime.job->npes == 1 ||
        ((const struct oriel_lock_call *)call)->op == ORIEL_LOCK_CLEAR)
        return;
    uint64_t round = rounds++, pes = (uint64_t)oriel_runtime.job->npes;
    if (round >= ROUNDS) return;
    uint64_t turn = own_turn(round);
    uint64_t turn_ns = (round < SLOW_ROUNDS ? SLOW_ROUND_NS : QUICK_ROUND_NS) / pes;
    if (turn_ns > LONGEST_TURN_NS) turn_ns = LONGEST_TURN_NS;
    oriel_sleep_ns(atomic_exchange(&rest_of_round_ns, (pes - turn) * turn_ns) + turn * turn_ns);
}
