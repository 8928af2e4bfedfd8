/* Active messages: each PE asks the next one for a word, and a handler there replies with it. */
#include <shmemx.h>
#include <stdio.h>
#include <string.h>

static const char *const words[] = {"north", "east", "south", "west"};
static char answer[16];
static int answer_id;

static void on_answer(const void *payload, size_t bytes, int pe, void *state) {
    (void)pe;
    memcpy(state, payload, bytes);
}

static void on_question(const void *payload, size_t bytes, int pe, void *state) {
    (void)bytes, (void)pe, (void)state;
    const char *word = words[*(const int *)payload];
    shmemx_am_reply(answer_id, word, strlen(word) + 1);
}

int main(void) {
    shmem_init();
    /* The reply's handler comes first, so that its id is stored before any question can arrive. */
    answer_id = shmemx_am_register(on_answer, answer);
    int question_id = shmemx_am_register(on_question, NULL);

    int me = shmem_my_pe(), index = me % 4;
    shmemx_am_send(question_id, &index, sizeof index, (me + 1) % shmem_n_pes());
    shmemx_am_quiet();
    printf("PE %d heard %s\n", me, answer);
    shmem_finalize();
    return 0;
}
