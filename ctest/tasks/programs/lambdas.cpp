// The C++ forms, and that each closure is destroyed exactly once.
#include "expect.h"

#include <atomic>
#include <memory>
#include <mpp/shmem_async.h>
#include <stdexcept>
#include <vector>

static unsigned short flag;
static std::atomic<long> sum;

static void add_one(void *) { sum++; }
static void add_two() { sum += 2; }

int main() {
    shmem_init();
    auto ten = std::make_shared<long>(10);
    shmemx_promise_t promise = shmemx_promise_create();
    std::vector<shmemx_future_t> futures{shmemx_promise_future(promise)};

    shmemx_task_scope([&] {
        shmem_task_nbi(add_one, nullptr);
        shmem_task_nbi(add_two);
        shmem_task_nbi([ten] { sum += *ten; });
        shmem_task_nbi([owned = std::make_unique<long>(100)]() mutable { sum += ++*owned; });
        shmemx_task_nbi_at([ten] { sum += *ten + shmemx_my_worker(); }, 1);
        shmem_parallel_for_nbi([ten](int index) { sum += *ten * index; }, 0, 100);
        shmem_parallel_for_nbi([ten](int) { sum += *ten; }, 5, 5);
    });
    EXPECT_EQ(sum.exchange(0), 1 + 2 + 10 + 101 + 11 + 49500);

    shmemx_task_nbi_await([ten] { sum += *ten; }, {futures[0], futures[0]});
    shmemx_task_nbi_await([ten] { sum += *ten; }, futures.data(), futures.size());
    shmem_task_nbi_when(add_one, nullptr, &flag, SHMEM_CMP_EQ, 1);
    shmem_task_nbi_when([=] { shmemx_promise_satisfy(promise, ten.get()); }, &flag, SHMEM_CMP_GT,
                        0);
    shmem_ushort_p(&flag, 1, (shmem_my_pe() + 1) % shmem_n_pes());
    shmem_barrier_all();
    EXPECT_EQ(sum.exchange(0), 21);

    shmem_task_nbi([] {
        try {
            shmemx_task_scope([] {
                shmem_task_nbi(add_two);
                throw std::runtime_error("leaves the scope");
            });
        } catch (const std::runtime_error &) {
            sum = sum * 10;
        }
    });
    shmem_finalize();
    EXPECT_EQ(sum.load(), 20);
    EXPECT_EQ(ten.use_count(), 1);
    shmemx_promise_destroy(promise);
}
