/* Threads share globals, locals and buffers in the usual correct ways. */
#include "expect.h"

#include <omp.h>
#include <shmem.h>

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

enum { COUNT = 64, THREADS = 3 };

static double sum, largest, grid[2][COUNT];
static long tally[4], last, table[COUNT], inbox[THREADS][COUNT];
static char marks[COUNT];
static int own;
#pragma omp threadprivate(own)

static void clauses() {
    long local[4] = {};
#pragma omp parallel num_threads(THREADS) copyin(own)
    {
#pragma omp for reduction(+ : sum, tally[:4]) reduction(max : largest) lastprivate(last) schedule(dynamic)
        for (int i = 0; i < COUNT; i++) {
            sum += i;
            tally[i % 4]++;
            largest = i > largest ? i : largest;
            last = i + own++ * 0;
            marks[i] = 1;
        }
#pragma omp atomic
        sum += 1;
#pragma omp critical(counting)
        local[1]++;
#pragma omp barrier
#pragma omp single
        EXPECT(sum == 2016 + THREADS && tally[3] == 16 && last == 63 && local[1] == THREADS);
        for (int step = 0; step < 4; step++) {
#pragma omp for schedule(guided)
            for (int i = 1; i < COUNT; i++)
                grid[1 - step % 2][i] = grid[step % 2][i - 1] + marks[i];
        }
    }
    EXPECT_EQ(grid[0][COUNT - 1], 4);
}

static long fibonacci(int n) {
    if (n < 2) return n;
    long first, second;
#pragma omp task shared(first)
    first = fibonacci(n - 1);
    second = fibonacci(n - 2);
#pragma omp taskwait
    return first + second;
}

/* Freed buffers come back to other threads, with no order between their users. */
static void buffers(int other) {
#pragma omp parallel num_threads(THREADS)
    {
#pragma omp single nowait
        for (int i = 0; i < 8; i++) {
#pragma omp task
            {
                std::vector<long> copy(COUNT);
                shmem_get(copy.data(), table, COUNT, other);
                copy[0] = fibonacci(3);
            }
        }
        std::vector<long> row(COUNT, omp_get_thread_num());
        shmem_put(inbox[omp_get_thread_num()], row.data(), COUNT, other);
    }
    shmem_barrier_all();
    EXPECT_EQ(inbox[2][5], 2);
}

static void standard_library(int other) {
    static std::mutex mutex;
    static std::condition_variable filled;
    static std::atomic<bool> published;
    static std::once_flag once;
    static long guarded, message, initialized;
    std::vector<long> shared(COUNT);
    auto work = [&] {
        std::call_once(once, [] { initialized = 1; });
        std::unique_lock<std::mutex> lock(mutex);
        filled.wait(lock, [] { return guarded > 0; });
        shmem_get(shared.data(), table, COUNT, other);
        guarded += initialized + shared[0]++;
    };
    std::thread first(work), second(work);
    auto reader = std::async(std::launch::async, [] {
        while (!published) std::this_thread::yield();
        return message++;
    });
    message = 7;
    published = true;
    {
        std::lock_guard<std::mutex> lock(mutex);
        guarded = 1;
    }
    filled.notify_all();
    first.join();
    second.join();
    EXPECT(reader.get() == 7 && message == 8 && guarded == 3);
}

int main() {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    clauses();
    buffers(1 - shmem_my_pe());
    standard_library(1 - shmem_my_pe());
    shmem_finalize();
}
