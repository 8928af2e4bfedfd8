// Counts, through MPI's profiling interface, the messages that Oriel sends, and the memory that it
// takes. Unlike times, counts mean something even where hundreds of PEs share a few cores.
#define ROW_TIME_LIMIT_SECONDS 3000
#include "harness.h"
#include "resident.h"

#include <mpi.h>
#include <stdatomic.h>

enum { UPDATES = 20000, PUTS = 100000, WORDS = 1024 };

static atomic_long messages;
static bool *_Atomic is_remote; // by PE
static long hosts, start_messages;

// What this PE had used when MPI had started, and when Oriel had.
static struct usage { long cpu_ns, private_bytes; } after_mpi, after_start;

// Resident pages that no other process shares.
static long private_bytes(void) { return memory_in_status("RssAnon:"); }

static struct usage usage_now(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (struct usage){used.tv_sec * 1000000000L + used.tv_nsec, private_bytes()};
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
    int code = PMPI_Init_thread(argc, argv, required, provided);
    after_mpi = usage_now();
    return code;
}

// During start-up the hosts are not known yet, so every message counts.
static void note_message(int pe) {
    if (!is_remote || is_remote[pe]) messages++;
}

int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
              MPI_Request *request) {
    note_message(dest);
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Issend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
               MPI_Request *request) {
    note_message(dest);
    return PMPI_Issend(buf, count, datatype, dest, tag, comm, request);
}

int MPI_Put(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
            int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
            MPI_Win win) {
    note_message(target_rank);
    return PMPI_Put(origin_addr, origin_count, origin_datatype, target_rank, target_disp,
                    target_count, target_datatype, win);
}

int MPI_Accumulate(const void *origin_addr, int origin_count, MPI_Datatype origin_datatype,
                   int target_rank, MPI_Aint target_disp, int target_count,
                   MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
    note_message(target_rank);
    return PMPI_Accumulate(origin_addr, origin_count, origin_datatype, target_rank, target_disp,
                           target_count, target_datatype, op, win);
}

int MPI_Fetch_and_op(const void *origin_addr, void *result_addr, MPI_Datatype datatype,
                     int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win) {
    note_message(target_rank);
    return PMPI_Fetch_and_op(origin_addr, result_addr, datatype, target_rank, target_disp, op, win);
}

static long sum_over_pes(long value) {
    static long mine, all;
    mine = value;
    shmem_sync_all();
    shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &all, &mine, 1);
    return all;
}

static double mean_over_pes(long value) { return (double)sum_over_pes(value) / pes; }

static double most_over_pes(long value) {
    static long mine, most;
    mine = value;
    shmem_sync_all();
    shmem_long_max_reduce(SHMEM_TEAM_WORLD, &most, &mine, 1);
    return (double)most;
}

// The messages from the busiest PE in shmem_init, without those inside MPI's own calls.
static double messages_at_start(size_t size) {
    (void)size;
    return most_over_pes(start_messages);
}

// The processor time of the rest of shmem_init, as a share of that until MPI had started.
static double start_share(size_t size) {
    (void)size;
    double of_oriel = mean_over_pes(after_start.cpu_ns - after_mpi.cpu_ns);
    return of_oriel / mean_over_pes(after_mpi.cpu_ns);
}

static double memory_after_mpi(size_t size) {
    (void)size;
    return mean_over_pes(after_mpi.private_bytes);
}

static double memory_after_start(size_t size) {
    (void)size;
    return mean_over_pes(after_start.private_bytes);
}

static double memory_now(size_t size) {
    (void)size;
    return mean_over_pes(private_bytes());
}

// The messages that the busiest PE sends to other hosts in a barrier.
static double barrier_messages(size_t size) {
    (void)size;
    shmem_barrier_all();
    messages = 0;
    shmem_barrier_all();
    return most_over_pes(messages);
}

// Random increments over all PEs: how many of those for other hosts share a message.
static double updates_a_message(size_t size) {
    (void)size;
    static long table[WORDS];
    long remote = 0, received = 0;
    uint64_t random = (uint64_t)pattern(me, 0);
    messages = 0;
    for (long i = 0; i < UPDATES; i++) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        int pe = (int)((random >> 40) % (uint64_t)pes);
        shmem_long_atomic_inc(&table[(random >> 30) % WORDS], pe);
        remote += is_remote[pe];
    }
    shmem_barrier_all();
    long sent = messages;
    for (int i = 0; i < WORDS; i++) received += table[i];
    memset(table, 0, sizeof table);
    require(sum_over_pes(received) == (long)UPDATES * pes, "updates gave wrong data");
    remote = sum_over_pes(remote);
    return (double)remote / (double)sum_over_pes(sent);
}

// The packets that this host's Soft-RoCE adapter has sent, or 0 if it has none.
static long sent_packets(void) {
    char text[32] = "0";
    FILE *counter = fopen("/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts", "r");
    if (!counter) return 0;
    long packets = fgets(text, sizeof text, counter) ? strtol(text, NULL, 10) : 0;
    fclose(counter);
    return packets;
}

// PE 0 streams 8-byte puts to the last PE: how many share a packet. It is 0 without Soft-RoCE.
static double puts_a_packet(size_t size) {
    long *words = symmetric(WORDS * size), before = sent_packets();
    for (long i = 0; me == 0 && i < PUTS; i++) shmem_long_p(&words[i % WORDS], i % WORDS, pes - 1);
    shmem_quiet();
    long packets = sent_packets() - before;
    shmem_barrier_all();
    require(me != pes - 1 || words[WORDS - 1] == WORDS - 1, "packets gave wrong data");
    shmem_free(words);
    return packets > 0 ? (double)PUTS / (double)packets : 0;
}

// An all-to-all of one long: the messages from one host to another.
static double alltoall_messages(size_t size) {
    long *source = symmetric(2 * size * (size_t)pes), *dest = source + pes;
    fill(source, (size_t)pes, me);
    shmem_barrier_all();
    messages = 0;
    shmem_long_alltoall(SHMEM_TEAM_WORLD, dest, source, 1);
    long sent = messages;
    for (int pe = 0; pe < pes; pe++)
        require(dest[pe] == pattern(pe, (size_t)me), "alltoall gave wrong data");
    shmem_free(source);
    return (double)sum_over_pes(sent) / (double)(hosts * (hosts - 1));
}

static const bench_row rows[] = {
    {"start_messages", .fixed_size = 8, .measure = messages_at_start, .unit = "count"},
    {"start_share", .fixed_size = 8, .measure = start_share, .unit = "ratio"},
    {"mpi_memory", .fixed_size = 8, .measure = memory_after_mpi, .unit = "bytes"},
    {"start_memory", .fixed_size = 8, .measure = memory_after_start, .unit = "bytes"},
    {"barrier", .fixed_size = 8, .measure = barrier_messages, .unit = "count"},
    {"updates", .fixed_size = 8, .measure = updates_a_message, .unit = "count"},
    {"alltoall", .fixed_size = 8, .measure = alltoall_messages, .unit = "count"},
    {"packets", .fixed_size = 8, .measure = puts_a_packet, .unit = "count"},
    {"final_memory", .fixed_size = 8, .measure = memory_now, .unit = "bytes"},
};

int main(int argc, char **argv) {
    bench_start(argc, argv, rows, COUNT_OF(rows), "8");
    after_start = usage_now();
    start_messages = messages;
    hosts = sum_over_pes(shmem_team_my_pe(SHMEM_TEAM_SHARED) == 0);
    if (hosts < 2) refuse("this program needs 2 hosts or more", "try oshrun --simulate-hosts 2");
    bool *remote = calloc((size_t)pes, sizeof *remote);
    require(remote != NULL, "out of memory");
    for (int pe = 0; pe < pes; pe++)
        remote[pe] = shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED) < 0;
    is_remote = remote;
    return bench_run();
}
