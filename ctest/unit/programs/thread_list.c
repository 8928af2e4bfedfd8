/* A thread that leaves while the threads are listed must not hide the next one. */
#include "expect.h"
#include "platform/inspect.h"

#include <pthread.h>
#include <semaphore.h>

enum { ROUNDS = 2000 };

static _Atomic long ids[2];
static sem_t releases[2], started;

static void *await(void *release) {
    ids[(sem_t *)release - releases] = oriel_inspect_thread_id();
    sem_post(&started);
    sem_wait(release);
    return NULL;
}

static bool is_listed(long id) {
    size_t count;
    struct oriel_thread *threads = oriel_inspect_threads(&count);
    bool listed = false;
    for (size_t i = 0; i < count; i++) listed |= threads[i].id == id;
    free(threads);
    return listed;
}

int main(void) {
    pthread_t threads[2];
    sem_init(&started, 0, 0);
    for (int i = 0; i < 2; i++) sem_init(&releases[i], 0, 0);
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, await, &releases[i]);
        for (int i = 0; i < 2; i++) sem_wait(&started);
        sem_post(&releases[0]);
        for (volatile int pause = 0; pause < round % 1000 * 30; pause++) continue;
        EXPECT(is_listed(ids[1]));
        sem_post(&releases[1]);
        for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    }
    return 0;
}
