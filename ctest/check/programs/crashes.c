/* The last PE crashes in the way that argv[1] names. Each line that does it is marked. */
#include <assert.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int *volatile nowhere;
static volatile int zero;

__attribute__((noinline)) static int read_through(const int *pointer) {
    return *pointer; // null early late handler
}

__attribute__((noinline)) static int recurse(int depth) { // stack
    volatile char frame[1000];
    frame[0] = (char)depth;                          // stack
    return zero ? 0 : recurse(depth + 1) + frame[0]; // stack
}

/* The size of malloc's last free chunk follows a block that is cut from it. */
static void damage_the_heap(void) {
    enum { BYTES = 100000 };
    for (int i = 0; i < 1000; i++) {
        char *volatile block = malloc(BYTES); // heap
        memset(block, 0xff, BYTES + 32 + zero);
    }
}

static void own_handler(int number) {
    (void)!write(STDERR_FILENO, "own handler\n", 12);
    _exit(number);
}

int main(int argc, char **argv) {
    const char *how = argv[argc - 1];
    if (!strcmp(how, "early")) return read_through(nowhere);
    if (!strcmp(how, "handler")) signal(SIGSEGV, own_handler);
    shmem_init();
    if (shmem_my_pe() == shmem_n_pes() - 1) {
        printf("said before");
        if (!strcmp(how, "null") || !strcmp(how, "handler")) zero = read_through(nowhere);
        if (!strcmp(how, "libc")) fprintf(stderr, "%s.", (char *)nowhere + 8); // libc
        if (!strcmp(how, "assert")) assert(zero);                              // assert
        if (!strcmp(how, "stack")) zero = recurse(0);
        if (!strcmp(how, "heap")) damage_the_heap();
    }
    shmem_finalize();
    return strcmp(how, "late") ? 0 : read_through(nowhere);
}
