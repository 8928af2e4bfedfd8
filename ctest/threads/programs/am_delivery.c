/* Every message and reply arrives once and whole, whatever its size, while all threads of all PEs
 * flood each other. argv[1] is how many each thread sends to each PE. */
#include "crew.h"

#include <stdint.h>

enum { THREADS = 3, MOST = 1 << 16, MAX = SHMEMX_AM_MAX_PAYLOAD };

static atomic_int echo_id, echoed_id, note_id, noted_id, access_id, tally_id;
static long count;
static atomic_char notes[MAX_PES][THREADS * MOST], replies[MAX_PES][THREADS * MOST];
static atomic_long echoed_bytes, echoes;

static void fill(unsigned char *payload, size_t bytes, int pe) {
    for (size_t i = 0; i < bytes; i++) payload[i] = (unsigned char)(i * 31 + bytes + pe);
}

static void expect_filled(const void *payload, size_t bytes, int pe) {
    unsigned char expected[MAX];
    fill(expected, bytes, pe);
    EXPECT_EQ(memcmp(payload, expected, bytes), 0);
    EXPECT_EQ((uintptr_t)payload % _Alignof(max_align_t), 0);
}

/* Answers long with short and short with long, and then reads its own payload. */
static void echo(const void *payload, size_t bytes, int pe, void *state) {
    EXPECT_EQ(state, &echo_id);
    unsigned char reply[MAX];
    size_t reply_bytes = bytes % 2 ? bytes : MAX - bytes;
    fill(reply, reply_bytes, me);
    shmemx_am_reply(echoed_id, reply, reply_bytes);
    memset(reply, 0, reply_bytes);
    expect_filled(payload, bytes, pe);
}

static void echoed(const void *payload, size_t bytes, int pe, void *state) {
    EXPECT_EQ(state, NULL);
    expect_filled(payload, bytes, pe);
    echoed_bytes += (long)bytes;
    echoes++;
}

static void sizes(void) {
    static const size_t sizes[] = {0, 1, 47, 48, 49, 1000, 8193, MAX - 48, MAX - 1, MAX};
    static unsigned char payload[MAX];
    long sent = 0, expected_bytes = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        for (int pe = 0; pe < pes; pe++, sent++) {
            fill(payload, sizes[i], me);
            shmemx_am_send(echo_id, sizes[i] ? payload : NULL, sizes[i], pe);
            memset(payload, 0, sizes[i]);
            expected_bytes += (long)(sizes[i] % 2 ? sizes[i] : MAX - sizes[i]);
        }
    shmemx_am_quiet();
    EXPECT_EQ(echoes, sent);
    EXPECT_EQ(echoed_bytes, expected_bytes);
}

static void note(const void *payload, size_t bytes, int pe, void *state) {
    (void)state;
    long number = ((const long *)payload)[bytes / sizeof(long) - 1];
    notes[pe][number]++;
    if (number % 3) shmemx_am_reply(noted_id, payload, bytes);
}

static void noted(const void *payload, size_t bytes, int pe, void *state) {
    (void)state;
    replies[pe][((const long *)payload)[bytes / sizeof(long) - 1]]++;
}

static void flood(int thread) {
    long payload[3000] = {0};
    for (long number = thread * count; number < (thread + 1) * count; number++) {
        size_t words = number % 50 == 1 ? 3000 : 1 + number % 9;
        payload[words - 1] = number;
        for (int pe = 0; pe < pes; pe++) shmemx_am_send(note_id, payload, words * sizeof(long), pe);
        if (number % 100 == 0) shmemx_am_poll();
    }
    shmemx_am_quiet();
    for (long number = thread * count; number < (thread + 1) * count; number++)
        for (int pe = 0; pe < pes; pe++) EXPECT_EQ(replies[pe][number], number % 3 != 0);
}

static void exactly_once(void) {
    run_crew(THREADS, flood);
    shmem_barrier_all();
    for (int pe = 0; pe < pes; pe++)
        for (long number = 0; number < THREADS * count; number++) EXPECT_EQ(notes[pe][number], 1);
}

enum { ACCESSES = 8 };
struct mailbox {
    long question, answers[ACCESSES][8], visits;
    uint64_t answered;
};

/* All that a handler may do, at the PE whose own handlers are doing the same. */
static void access_sender(const void *payload, size_t bytes, int pe, void *state) {
    EXPECT_EQ(bytes, sizeof(int));
    struct mailbox *box = state;
    long *answer = box->answers[*(const int *)payload];
    long values[4] = {shmem_long_g(&box->question, pe), 0, 0, shmem_my_pe()};
    shmem_long_iput(answer, values, 2, 1, 4, pe);
    shmem_fence();
    shmem_long_atomic_fetch_inc(&box->visits, pe);
    shmem_long_put_signal(&answer[1], values, 1, &box->answered, 1, SHMEM_SIGNAL_ADD, pe);
    shmem_quiet();
    EXPECT(!shmem_long_test(&box->question, SHMEM_CMP_EQ, 0));
}

static void remote_access(struct mailbox *box) {
    box->question = 42 + me;
    access_id = shmemx_am_register(access_sender, box);
    for (int i = 0; i < ACCESSES; i++) shmemx_am_send(access_id, &i, sizeof i, next);
    shmemx_am_quiet();
    EXPECT_EQ(shmem_signal_fetch(&box->answered), ACCESSES);
    EXPECT_EQ(box->visits, ACCESSES);
    for (int i = 0; i < ACCESSES; i++)
        EXPECT(box->answers[i][0] == 42 + me && box->answers[i][1] == 42 + me &&
               box->answers[i][6] == next);
}

static void tally(const void *payload, size_t bytes, int pe, void *state) {
    (void)payload, (void)bytes, (void)pe;
    usleep(100);
    ++*(atomic_long *)state;
}

static void finalize_delivers(void) {
    atomic_long arrived = 0;
    tally_id = shmemx_am_register(tally, &arrived);
    for (int i = 0; i < 70; i++) shmemx_am_send(tally_id, NULL, 0, next);
    shmem_finalize();
    EXPECT_EQ(arrived, 70);
}

int main(int argc, char **argv) {
    static struct mailbox global_box;
    EXPECT_EQ(argc, 2);
    count = atol(argv[1]);
    EXPECT(count <= MOST);
    start_pe(SHMEM_THREAD_MULTIPLE);
    shmemx_am_poll();
    shmemx_am_quiet();
    echo_id = shmemx_am_register(echo, &echo_id);
    echoed_id = shmemx_am_register(echoed, NULL);
    note_id = shmemx_am_register(note, NULL);
    noted_id = shmemx_am_register(noted, NULL);
    shmem_barrier_all(); /* all have stored the ids that their handlers use */
    sizes();
    exactly_once();
    remote_access(shmem_calloc(1, sizeof global_box));
    remote_access(&global_box);
    finalize_delivers();

    start_pe(SHMEM_THREAD_MULTIPLE);
    finalize_delivers();
    EXPECT_EQ(tally_id, 1);
    return 0;
}
