/* Programs in which PE 0 puts words to PE 1, whose reads are ordered after the puts only if there
 * is an argument. A comment "races" marks each line that a report must then name. */
#ifndef HANDOFFS_H
#define HANDOFFS_H

#include "expect.h"

#include <shmem.h>
#include <stdbool.h>

static bool fixed;
static int me;

static inline void start(int argc) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    fixed = argc > 1;
    me = shmem_my_pe();
}

static inline void use(int value) {
    if (fixed) EXPECT_EQ(value, 7);
    __asm__ volatile("" : : "r"(value));
}

/* A word and the flag that announces it. */
struct parcel {
    int data, flag;
};

/* Collective. Returns true on the PE that gets it. */
static inline bool deliver(struct parcel *parcel) {
    shmem_barrier_all();
    if (me != 0) return true;
    shmem_int_p(&parcel->data, 7, 1);
    shmem_fence();
    shmem_int_atomic_set(&parcel->flag, 1, 1);
    return false;
}

static inline void await(struct parcel *parcel) {
    shmem_int_wait_until(&parcel->flag, SHMEM_CMP_EQ, 1);
}

#endif
