/* The task routines for C++ callables, which are copied or moved into the task. An exception that
 * leaves a task calls std::terminate. Include <shmemx.h>, not this file. */
#ifndef SHMEM_ORIEL_TASK_LAMBDAS_H
#define SHMEM_ORIEL_TASK_LAMBDAS_H

#include <initializer_list>

namespace shmem_oriel {

template <class Body> bool is_null(const Body &) { return false; }
template <class Function> bool is_null(Function *body) { return !body; }

template <class Body> struct task {
    Body body;

    /* The library names a null body in its error. */
    static shmemx_task_fn *entry(const Body &body) { return is_null(body) ? nullptr : &run; }

    static task *from(Body &body) { return new task{static_cast<Body &&>(body)}; }

    static void run(void *self) noexcept {
        static_cast<task *>(self)->body();
        delete static_cast<task *>(self);
    }
};

/* The iterations share one copy of the body, which a task of its own keeps until they end. */
template <class Body> struct loop {
    Body body;
    int lower_bound, upper_bound;

    static void iterate(int index, void *self) noexcept { static_cast<loop *>(self)->body(index); }

    void operator()() {
        shmemx_task_scope_begin();
        shmemx_parallel_for_nbi(is_null(body) ? nullptr : &iterate, this, lower_bound, upper_bound);
        shmemx_task_scope_end();
    }
};

} // namespace shmem_oriel

template <class Body> void shmemx_task_nbi(Body body) {
    shmemx_task_nbi(shmem_oriel::task<Body>::entry(body), shmem_oriel::task<Body>::from(body));
}

template <class Body> void shmemx_task_nbi_at(Body body, int worker) {
    shmemx_task_nbi_at(shmem_oriel::task<Body>::entry(body), shmem_oriel::task<Body>::from(body),
                       worker);
}

template <class Body>
void shmemx_task_nbi_await(Body body, const shmemx_future_t *futures, size_t nfutures) {
    shmemx_task_nbi_await(shmem_oriel::task<Body>::entry(body), shmem_oriel::task<Body>::from(body),
                          futures, nfutures);
}

template <class Body>
void shmemx_task_nbi_await(Body body, std::initializer_list<shmemx_future_t> futures) {
    shmemx_task_nbi_await(static_cast<Body &&>(body), futures.begin(), futures.size());
}

template <class Body, class Word, class Value>
void shmemx_task_nbi_when(Body body, Word *ivar, int cmp, Value cmp_value) {
    shmemx_task_nbi_when(shmem_oriel::task<Body>::entry(body), shmem_oriel::task<Body>::from(body),
                         ivar, cmp, static_cast<Word>(cmp_value));
}

template <class Body> void shmemx_parallel_for_nbi(Body body, int lower_bound, int upper_bound) {
    shmemx_task_nbi(shmem_oriel::loop<Body>{static_cast<Body &&>(body), lower_bound, upper_bound});
}

/* Runs `body` in a scope of its own, which ends even if `body` throws. */
template <class Body> void shmemx_task_scope(Body &&body) {
    struct scope {
        scope() { shmemx_task_scope_begin(); }
        ~scope() { shmemx_task_scope_end(); }
    } open;
    body();
}

#endif
