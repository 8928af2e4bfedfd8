/* Stopping a PE. Test hosts share their process numbers, so this works between them too. */
#ifndef ORIEL_TEST_PROCESSES_H
#define ORIEL_TEST_PROCESSES_H

#include "expect.h"

#include <glob.h>
#include <signal.h>
#include <stdbool.h>
#include <unistd.h>

static inline bool all_threads_stopped(int process) {
    char pattern[64];
    glob_t threads;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/stat", process);
    EXPECT_EQ(glob(pattern, 0, NULL, &threads), 0);
    bool stopped = true;
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        char state = 0;
        FILE *file = fopen(threads.gl_pathv[i], "r");
        stopped &= file && fscanf(file, "%*d (%*[^)]) %c", &state) == 1 && state == 'T';
        if (file) fclose(file);
    }
    globfree(&threads);
    return stopped;
}

static inline void stop_process(int process) {
    EXPECT_EQ(kill(process, SIGSTOP), 0);
    while (!all_threads_stopped(process)) usleep(1000);
}

#endif
