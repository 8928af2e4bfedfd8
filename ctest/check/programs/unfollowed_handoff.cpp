/* A correct program whose threads synchronize inside libstdc++, in the way that WAY chooses. */
#include "handoffs.h"

#include <condition_variable>
#include <future>
#include <memory>
#include <thread>

static parcel sent;

template <typename Tell, typename Hear> static void hand_over(Tell tell, Hear hear) {
    if (!deliver(&sent)) return;
    std::thread waiter([&] {
        await(&sent);
        tell();
    });
    hear();
    use(sent.data);
    waiter.join();
}

int main(int argc, char **) {
    start(argc);
#if WAY == 1
    std::shared_ptr<int> pointer, value = std::make_shared<int>();
    hand_over([&] { std::atomic_store(&pointer, value); },
              [&] {
                  while (!std::atomic_load(&pointer)) std::this_thread::yield();
              });
#elif WAY == 2
    std::mutex mutex;
    std::condition_variable condition;
    bool told = false;
    auto tell = [&] {
        std::unique_lock<std::mutex> lock(mutex);
        told = true;
        std::notify_all_at_thread_exit(condition, std::move(lock));
    };
    hand_over(tell, [&] {
        std::unique_lock<std::mutex> lock(mutex);
        condition.wait(lock, [&] { return told; });
    });
#else
    std::promise<void> told;
    std::future<void> future = told.get_future();
    hand_over([&] { told.set_value_at_thread_exit(); }, [&] { future.wait(); });
#endif
    shmem_finalize();
    return 0;
}
