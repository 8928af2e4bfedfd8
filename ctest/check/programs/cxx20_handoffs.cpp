/* A thread waits for a parcel and says so with one of C++20's primitives, and the main thread reads
 * it. The main thread must be inside its wait by then: a wait that finds its word set is inlined.
 */
#include "handoffs.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <thread>

#if __cplusplus >= 202002L
#include <barrier>
#include <fstream>
#include <latch>
#include <semaphore>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>

/* These are not atomic, and not symmetric, so the checker sees no order and no race in them. */
static volatile bool &untold = *new bool(), &unread = *new bool();

/* libstdc++ polls and yields before it sleeps. This makes the word change between two polls. The
 * wait has a limit, since a thread may also yield while it holds a lock. */
extern "C" int sched_yield() noexcept {
    for (int i = 0; i < 100 && untold && gettid() == getpid(); i++) usleep(1000);
    return (int)syscall(SYS_sched_yield);
}

static void await_sleep_of_main_thread() {
    for (std::string line; line.find(") S ") == std::string::npos; usleep(1000)) {
        std::ifstream status("/proc/self/task/" + std::to_string(getpid()) + "/stat");
        std::getline(status, line);
    }
}

template <typename Tell, typename Hear, typename Read>
static void hand_over(Tell tell, Hear hear, Read read) {
    static parcel parcels[16], *next = parcels;
    parcel *parcel = next++;
    if (!deliver(parcel)) return;
    untold = true;
    unread = true;
    std::jthread waiter([&] {
        if (fixed) await(parcel);
        await_sleep_of_main_thread();
        tell();
        untold = false;
        while (unread) usleep(1000); /* so that nothing can carry the next wait to the reader */
        await(parcel);
    });
    hear();
    read(parcel);
    unread = false;
}

int main(int argc, char **) {
    using namespace std::chrono_literals;
    start(argc);
    // clang-format off
    std::latch latch(1);
    hand_over([&] { latch.count_down(); }, [&] { latch.wait(); },
              [](parcel *got) { use(got->data); }); // races
    std::barrier<> barrier(2);
    hand_over([&] { (void)barrier.arrive(); }, [&] { barrier.arrive_and_wait(); },
              [](parcel *got) { use(got->data); }); // races
    std::binary_semaphore binary(0);
    hand_over([&] { binary.release(); }, [&] { binary.acquire(); },
              [](parcel *got) { use(got->data); }); // races
    std::counting_semaphore<8> counting(0);
    hand_over([&] { counting.release(); }, [&] { while (!counting.try_acquire_for(1s)) continue; },
              [](parcel *got) { use(got->data); }); // races
    std::atomic<int> word(0);
    hand_over([&] { word = 1; word.notify_one(); }, [&] { word.wait(0); },
              [](parcel *got) { use(got->data); }); // races
    std::atomic<long> wide(0);
    hand_over([&] { wide = 1; wide.notify_all(); }, [&] { wide.wait(0); },
              [](parcel *got) { use(got->data); }); // races
    std::atomic_flag flag;
    hand_over([&] { flag.test_and_set(); flag.notify_one(); }, [&] { flag.wait(false); },
              [](parcel *got) { use(got->data); }); // races
    int plain = 0;
    std::atomic_ref<int> ref(plain);
    hand_over([&] { ref = 1; ref.notify_one(); }, [&] { ref.wait(0); },
              [](parcel *got) { use(got->data); }); // races
    std::atomic<std::shared_ptr<int>> pointer;
    hand_over([&] { pointer = std::make_shared<int>(); },
              [&] { while (!pointer.load()) std::this_thread::sleep_for(1ms); },
              [](parcel *got) { use(got->data); }); // races
    // clang-format on
    shmem_finalize();
    return 0;
}
#endif
