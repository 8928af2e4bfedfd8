#include "balance.h"

#include <shmem.h>
#include <string.h>

int lifelines;
uint64_t requests[MAX_LIFELINES];

static int me, pes;

/* Symmetric. The arrival after the last lifeline's is the news that the search is over. */
static node parcels[MAX_LIFELINES][PARCEL_NODES];
static uint64_t arrived[MAX_LIFELINES + 1];
static long live_parcels; /* on PE 0: those sent and not yet searched to the end */

static uint64_t answered[MAX_LIFELINES], taken[MAX_LIFELINES + 1];
static bool asking[MAX_LIFELINES];
static long held_parcels;

void balance_start(void) {
    me = shmem_my_pe();
    pes = shmem_n_pes();
    for (lifelines = 0; 1L << lifelines < pes;) lifelines++;
    shmem_barrier_all();
    memset(requests, 0, sizeof requests);
    memset(arrived, 0, sizeof arrived);
    memset(answered, 0, sizeof answered);
    memset(taken, 0, sizeof taken);
    memset(asking, 0, sizeof asking);
    live_parcels = held_parcels = me == 0;
    shmem_barrier_all();
}

void balance_give(int lifeline, const node *nodes, size_t count) {
    int asker = (me + pes - (1 << lifeline)) % pes;
    shmem_atomic_fetch_inc(&live_parcels, 0); /* fetches, so that it is done before the put */
    shmem_putmem_signal(parcels[lifeline], nodes, count * sizeof(node), &arrived[lifeline], count,
                        SHMEM_SIGNAL_ADD, asker);
}

void balance_serve(node_stack *stack) {
    for (int k = 0; k < lifelines && stack->count > 1; k++) {
        if (shmem_signal_fetch(&requests[k]) == answered[k]) continue;
        size_t count = stack->count / 2 < PARCEL_NODES ? stack->count / 2 : PARCEL_NODES;
        answered[k]++;
        balance_give(k, stack->nodes, count);
        stack_drop_oldest(stack, count);
    }
}

bool balance_refill(node_stack *stack) {
    for (int k = 0; k < lifelines; k++) {
        if (!asking[k]) shmem_signal_add(&requests[k], 1, (me + (1 << k)) % pes);
        asking[k] = true;
    }
    if (held_parcels && shmem_atomic_fetch_add(&live_parcels, -held_parcels, 0) == held_parcels)
        for (int pe = 0; pe < pes; pe++) shmem_signal_add(&arrived[lifelines], 1, pe);

    size_t k = shmem_wait_until_any_vector(arrived, lifelines + 1, NULL, SHMEM_CMP_NE, taken);
    if (k == (size_t)lifelines) return false;
    uint64_t count = shmem_signal_fetch(&arrived[k]) - taken[k];
    stack_push(stack, parcels[k], count);
    taken[k] += count;
    asking[k] = false;
    held_parcels = 1;
    return true;
}
