// A misaligned put at the end of inlined calls, most of which have no symbol of their own. With an
// argument it is made on a thread with a small stack.
#include "expect.h"

#include <pthread.h>
#include <shmem.h>
#include <sys/resource.h>

#define INLINED inline __attribute__((always_inline))

namespace post {
long words[2];

template <class Value> struct Port {
    Value value;
    INLINED void publish() {
        shmem_long_p((long *)((char *)words + 1), value(), 0); // publish
    }
    __attribute__((noinline)) void flush() {
        publish(); // flush
        shmem_quiet();
    }
};

static INLINED void send(long number) {
    auto value = [number] { return number; };
    Port<decltype(value)>{value}.flush(); // send
}

INLINED void deliver(long number) { send(number); } // deliver
} // namespace post

static __attribute__((noinline)) void *start(void *argument) {
    post::deliver((long)argument); // start
    shmem_quiet();
    return argument;
}

static long page_faults_of_children() {
    rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return usage.ru_minflt;
}

int main(int argc, char **argv) {
    int provided;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided);
    long before = page_faults_of_children();
    if (argc > 1) {
        pthread_attr_t small;
        pthread_t thread;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 64 << 10);
        EXPECT_EQ(pthread_create(&thread, &small, start, argv), 0);
        pthread_join(thread, nullptr);
    } else {
        start(argv); // main
    }
    if (page_faults_of_children() == before) fputs("no child process has run\n", stdout);
    shmem_finalize();
    return 0;
}
