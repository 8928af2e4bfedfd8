/* A thread waits for a parcel and says so, and the main thread reads it. */
#include "handoffs.h"

#include <atomic>
#include <condition_variable>
#include <future>
#include <mutex>
#include <pthread.h>
#include <semaphore.h>
#include <thread>

template <typename Tell, typename Hear, typename Read>
static void hand_over(parcel *parcel, Tell tell, Hear hear, Read read) {
    if (!deliver(parcel)) return;
    std::thread waiter([&] {
        if (!fixed) tell();
        await(parcel);
        if (fixed) tell();
    });
    hear();
    read();
    waiter.join();
    use(parcel->data);
}

static parcel parcels[6];

static void by_condition() {
    std::mutex mutex;
    std::condition_variable condition;
    bool told = false;
    auto tell = [&] {
        std::lock_guard<std::mutex> lock(mutex);
        told = true;
        condition.notify_one();
    };
    auto hear = [&] {
        std::unique_lock<std::mutex> lock(mutex);
        condition.wait(lock, [&] { return told; });
    };
    auto read = [] { use(parcels[0].data); }; // races
    hand_over(&parcels[0], tell, hear, read);
}

static void by_atomic() {
    std::atomic<bool> told(false);
    auto hear = [&] {
        while (!told) std::this_thread::yield();
    };
    auto read = [] { use(parcels[1].data); }; // races
    hand_over(
        &parcels[1], [&] { told = true; }, hear, read);
}

static void by_semaphore() {
    sem_t told;
    sem_init(&told, 0, 0);
    auto read = [] { use(parcels[2].data); }; // races
    hand_over(
        &parcels[2], [&] { sem_post(&told); }, [&] { sem_wait(&told); }, read);
}

static void by_barrier() {
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, nullptr, 2);
    auto meet = [&] { pthread_barrier_wait(&barrier); };
    auto read = [] { use(parcels[3].data); }; // races
    hand_over(&parcels[3], meet, meet, read);
}

static void by_future() {
    std::promise<void> told;
    std::future<void> future = told.get_future();
    auto read = [] { use(parcels[4].data); }; // races
    hand_over(
        &parcels[4], [&] { told.set_value(); }, [&] { future.wait(); }, read);
}

static void *await_and_exit(void *parcel) {
    await(static_cast<struct parcel *>(parcel));
    pthread_exit(nullptr);
}

static void by_join() {
    if (!deliver(&parcels[5])) return;
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, nullptr, await_and_exit, &parcels[5]), 0);
    if (fixed) pthread_join(thread, nullptr);
    use(parcels[5].data); // races
    if (!fixed) pthread_join(thread, nullptr);
}

int main(int argc, char **) {
    start(argc);
    by_condition();
    by_atomic();
    by_semaphore();
    by_barrier();
    by_future();
    by_join();
    shmem_finalize();
    return 0;
}
