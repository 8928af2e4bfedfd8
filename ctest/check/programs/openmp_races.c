/* One thread, section or task waits for a parcel, and another reads it. */
#include "handoffs.h"

#include <omp.h>

static void barrier(void) {
    static struct parcel parcel;
    if (!deliver(&parcel)) return;
#pragma omp parallel num_threads(2)
    {
#pragma omp master
        await(&parcel);
        if (fixed) {
#pragma omp barrier
        }
        use(parcel.data); // races
    }
}

static void sections(void) {
    static struct parcel parcel;
    if (!deliver(&parcel)) return;
    if (fixed) await(&parcel);
#pragma omp parallel sections num_threads(2)
    {
        await(&parcel);
#pragma omp section
        use(parcel.data); // races
    }
}

static void taskwait(void) {
    static struct parcel parcel;
    if (!deliver(&parcel)) return;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task
        await(&parcel);
        if (fixed) {
#pragma omp taskwait
        }
        use(parcel.data); // races
    }
}

static void dependences(void) {
    static struct parcel parcel;
    static char tokens[2];
    if (!deliver(&parcel)) return;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp task depend(out : tokens[1])
        await(&parcel);
#pragma omp task depend(in : tokens[fixed])
        use(parcel.data); // races
    }
    (void)tokens;
}

static void taskgroup(void) {
    static struct parcel parcel;
    if (!deliver(&parcel)) return;
#pragma omp parallel num_threads(2)
#pragma omp single
    {
#pragma omp taskgroup
        {
#pragma omp task
            {
#pragma omp task
                await(&parcel);
            }
            if (!fixed) use(parcel.data); // races
        }
        use(parcel.data);
    }
}

static void ordered_and_critical(void) {
    static struct parcel first, second;
    if (deliver(&first)) {
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
        for (int i = 0; i < 2; i++) {
            if (i == 1 && !fixed) use(first.data); // races
#pragma omp ordered
            if (i == 0)
                await(&first);
            else
                use(first.data);
        }
    }
    if (!deliver(&second)) return;
    bool arrived = false;
#pragma omp parallel num_threads(3)
#pragma omp critical
    {
        if (!arrived) await(&second);
        arrived = true; // NOLINT(clang-analyzer-deadcode.DeadStores): the next thread reads it
        use(second.data);
    }
}

/* The other thread's load may come before the get, during it or after its quiet. */
static void buffer_on_the_stack(void) {
    static int source = 7;
    int buffer = 0;
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1) {
            shmem_int_get_nbi(&buffer, &source, 1, 1 - me);
            shmem_quiet();
        }
        if (fixed) {
#pragma omp barrier
        }
        use(buffer); // races
    }
}

/* A quiet completes another thread's put only if it is sure to come later. */
static void quiet_by_another_thread(void) {
    static int data;
    shmem_barrier_all();
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 1) shmem_int_p(&data, 7, 1 - me);
        if (fixed) {
#pragma omp barrier
        }
        if (omp_get_thread_num() == 0) shmem_quiet();
    }
    shmem_sync_all();
    use(data); // races
}

static void tasks_reuse_their_threads_buffer(void) {
    static int source = 7, scratch[2];
#pragma omp parallel num_threads(2)
#pragma omp single
    for (int i = 0; i < 20; i++) {
#pragma omp task
        {
            int *own = &scratch[omp_get_thread_num()];
            shmem_int_get(own, &source, 1, 1 - me);
            use(*own);
        }
    }
}

int main(int argc, char **argv) {
    (void)argv;
    start(argc);
    barrier();
    sections();
    taskwait();
    dependences();
    taskgroup();
    ordered_and_critical();
    buffer_on_the_stack();
    quiet_by_another_thread();
    tasks_reuse_their_threads_buffer();
    shmem_finalize();
    return 0;
}
