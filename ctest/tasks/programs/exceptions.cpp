// Tasks that are suspended in the middle of an exception. With an argument, an exception leaves
// the kind of function that it names, under a caller that would catch it.
#include "expect.h"

#include <exception>
#include <shmem_async.h>
#include <string>

static void fling(void *) { throw 1; }
static void fling_in_loop(int, void *) { throw 1; }
static void fling_in_handler(const void *, size_t, int, void *) { throw 1; }

static void suspend_while_unwinding(int number) {
    try {
        shmemx_task_scope([=] {
            shmemx_task_nbi_at(shmemx_task_yield, number % shmemx_n_workers());
            throw number;
        });
    } catch (int caught) {
        EXPECT_EQ(caught, number);
        EXPECT_EQ(std::uncaught_exceptions(), 0);
    }
}

static void suspend_while_catching(int number) {
    try {
        try {
            throw number;
        } catch (int) {
            for (int i = 0; i <= number % 3; i++) shmemx_task_yield();
            throw;
        }
    } catch (int caught) {
        EXPECT_EQ(caught, number);
    }
    EXPECT(!std::current_exception());
}

static void make_mistake(const std::string &mistake, int handler) {
    void (*none)() = nullptr;
    void (*no_loop)(int) = nullptr;
    try {
        shmem_task_scope_begin();
        if (mistake == "null-callable") shmem_task_nbi(none);
        if (mistake == "null-loop-callable") shmem_parallel_for_nbi(no_loop, 0, 1);
        if (mistake == "task") shmem_task_nbi(fling, nullptr);
        if (mistake == "loop") shmem_parallel_for_nbi(fling_in_loop, nullptr, 0, 1);
        if (mistake == "handler") shmemx_am_send(handler, nullptr, 0, 0);
        shmemx_am_poll();
        shmem_task_scope_end();
    } catch (int) {
        _Exit(0);
    }
}

int main(int argc, char **argv) {
    shmem_init();
    int handler = shmemx_am_register(fling_in_handler, nullptr);
    if (argc > 1) shmem_task_nbi([=] { make_mistake(argv[1], handler); });
    for (int number = 0; argc == 1 && number < 100; number++) {
        shmem_task_nbi([=] { suspend_while_unwinding(number); });
        shmem_task_nbi([=] { suspend_while_catching(number); });
    }
    shmem_finalize();
}
