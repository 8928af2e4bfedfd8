/* One task waits for a parcel, and another reads it. */
#include "handoffs.h"

#include <shmemx.h>

static struct parcel parcels[4];
static shmemx_promise_t promise;
static int scratch[64], source = 7;

static void await_parcel(void *parcel) { await(parcel); }

static void await_and_satisfy(void *parcel) {
    if (!fixed) shmemx_promise_satisfy(promise, NULL);
    await(parcel);
    if (fixed) shmemx_promise_satisfy(promise, NULL);
}

static void read_after_promise(void *parcel) {
    use(((struct parcel *)parcel)->data); // races
}

static void read_when_flagged(void *parcel) {
    use(((struct parcel *)parcel)->data); // races
}

static void use_workers_buffer(int index, void *unused) {
    (void)index, (void)unused;
    int *own = &scratch[shmemx_my_worker()];
    shmem_int_get(own, &source, 1, me);
    use(*own);
}

int main(int argc, char **argv) {
    (void)argv;
    start(argc);
    if (deliver(&parcels[0])) {
        shmemx_task_scope_begin();
        shmemx_task_nbi(await_parcel, &parcels[0]);
        if (!fixed) use(parcels[0].data); // races
        shmemx_task_scope_end();
        use(parcels[0].data);
    }
    if (deliver(&parcels[1])) {
        promise = shmemx_promise_create();
        shmemx_future_t future = shmemx_promise_future(promise);
        shmemx_task_nbi_await(read_after_promise, &parcels[1], &future, 1);
        shmemx_task_nbi(await_and_satisfy, &parcels[1]);
    }
    if (deliver(&parcels[2])) {
        shmemx_promise_destroy(promise);
        promise = shmemx_promise_create();
        shmemx_task_nbi(await_and_satisfy, &parcels[2]);
        shmemx_future_wait(shmemx_promise_future(promise));
        use(parcels[2].data); // races
    }
    if (deliver(&parcels[3]))
        shmemx_int_task_nbi_when(read_when_flagged, &parcels[3], fixed ? &parcels[3].flag : &source,
                                 SHMEM_CMP_GE, 1);
    shmem_barrier_all();
    shmemx_parallel_for_nbi(use_workers_buffer, NULL, 0, 20);
    shmem_finalize();
    return 0;
}
