#include "mpi-backend/workarounds/table.h"

#include "base/parse.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

_Static_assert(ORIEL_WORKAROUNDS <= 64, "a set of workarounds must fit its word");

/* An MPI of no known series gets the workarounds that protect results with standard calls alone,
 * and none that relies on a library's or a launcher's internals. */
enum {
    MPICH_4 = ORIEL_MPICH_4_0 | ORIEL_MPICH_4_X,
    ANY_MPICH = MPICH_4 | ORIEL_MPICH_5,
    ANY_OPEN_MPI = ORIEL_OPEN_MPI_4 | ORIEL_OPEN_MPI_5,
    ANY_MPI = ANY_MPICH | ANY_OPEN_MPI | ORIEL_OTHER_MPI,
    ALWAYS = 0,
};

const struct oriel_workaround_entry oriel_workaround_table[ORIEL_WORKAROUNDS] = {
    [ORIEL_WORKAROUND_ODD_LAST_SIZE] =
        {.name = "odd-last-size",
         .seen_in = "MPICH 4.0",
         .series = MPICH_4,
         .when = ORIEL_WHEN_HOST_MATES,
         .fault = "a window of whole pages starts a search for equal addresses that takes seconds",
         .remedy = "the last PE of each host asks for 64 bytes more"},
    [ORIEL_WORKAROUND_LONE_PE] =
        {.name = "lone-pe",
         .seen_in = "Open MPI 4.1, 5.0; MPICH 5.0",
         .series = ANY_MPI,
         .when = ORIEL_WHEN_ONE_PE,
         .fault = "in a job of one process MPI_Win_create fails, or polling makes no progress",
         .remedy = "Oriel makes no duplicate windows and flushes each operation"},
    [ORIEL_WORKAROUND_OSC_COMPONENT] = {.name = "osc-component",
                                        .seen_in = "Open MPI 4.1",
                                        .series = ORIEL_OPEN_MPI_4,
                                        .when = ORIEL_WHEN_DEFAULT_OSC,
                                        .fault = "compare-and-swap crashes on one host, and "
                                                 "Debian's settings leave no window between hosts",
                                        .remedy = "Oriel sets OMPI_MCA_osc"},
    [ORIEL_WORKAROUND_UNUSABLE_UCX] =
        {.name = "unusable-ucx",
         .seen_in = "Open MPI 5.0",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_UCX_UNUSABLE,
         .fault = "on a host without RDMA devices osc/ucx prints an error for every window",
         .remedy = "Oriel leaves that component out"},
    [ORIEL_WORKAROUND_NO_OFI_RXD] =
        {.name = "no-ofi-rxd",
         .seen_in = "Open MPI 5.0 on RDMA",
         .series = ANY_OPEN_MPI,
         .when = ORIEL_WHEN_RDMA,
         .fault = "over libfabric's rxd provider, an atomic on one's own window can hang",
         .remedy = "Oriel leaves that provider out"},
    [ORIEL_WORKAROUND_PT2PT] =
        {.name = "pt2pt",
         .seen_in = "Open MPI 4.1 with osc/pt2pt",
         .series = ORIEL_OPEN_MPI_4,
         .when = ORIEL_WHEN_OSC_PT2PT,
         .fault = "it refuses MPI_THREAD_MULTIPLE and holds operations back until a flush",
         .remedy = "Oriel asks for a lower level and flushes each operation"},
    [ORIEL_WORKAROUND_FULL_FLUSH] =
        {.name = "full-flush",
         .seen_in = "MPICH 4.0, 5.0",
         .series = ANY_MPICH | ORIEL_OTHER_MPI,
         .when = ALWAYS,
         .fault = "a local flush skips unfinished puts and gets if a later put finished at once",
         .remedy = "every flush is a full one"},
    [ORIEL_WORKAROUND_FLUSH_EACH] =
        {.name = "flush-each",
         .seen_in = "MPICH 4.0; Open MPI 4.1 with osc/ucx",
         .series = ANY_MPICH | ORIEL_OPEN_MPI_4 | ORIEL_OTHER_MPI,
         .component = ORIEL_WHEN_OSC_UCX,
         .when = ALWAYS,
         .fault = "MPI_Win_flush_all skips puts that wait for room in a host-mate's queue",
         .remedy = "each host-mate is flushed first"},
    [ORIEL_WORKAROUND_FLUSH_TARGETS] = {.name = "flush-targets",
                                        .seen_in = "MPICH 4.0, 5.0 and Open MPI 4.1, over UCX",
                                        .series = ANY_MPICH | ORIEL_OPEN_MPI_4,
                                        .component = ORIEL_WHEN_OSC_UCX,
                                        .when = ORIEL_WHEN_SEVERAL_HOSTS,
                                        .fault =
                                            "MPI_Win_flush_all waits for other windows' operations",
                                        .remedy =
                                            "a context with at most 4 targets first flushes them "
                                            "singly while other contexts have work elsewhere"},
    [ORIEL_WORKAROUND_NO_FLUSH_ALL] =
        {.name = "no-flush-all",
         .seen_in = "Open MPI 4.1",
         .series = ORIEL_OPEN_MPI_4,
         .component = ORIEL_WHEN_OSC_UCX,
         .when = ORIEL_WHEN_SEVERAL_HOSTS,
         .fault = "MPI_Win_flush_all waits for other windows even after flush-targets",
         .remedy = "those single flushes replace it"},
    [ORIEL_WORKAROUND_EARLY_FLUSH] =
        {.name = "early-flush",
         .seen_in = "Open MPI 4.1 with osc/ucx",
         .series = ORIEL_OPEN_MPI_4 | ORIEL_OTHER_MPI,
         .component = ORIEL_WHEN_OSC_UCX,
         .when = ALWAYS,
         .fault = "MPI_Win_flush_all can return before puts have arrived while several threads "
                  "communicate",
         .remedy = "under SHMEM_THREAD_MULTIPLE a quiet first flushes each target"},
    [ORIEL_WORKAROUND_LOCKED_FLUSH] =
        {.name = "locked-flush",
         .seen_in = "MPICH 4.0, 5.0, over UCX",
         .series = ANY_MPICH,
         .when = ORIEL_WHEN_SEVERAL_HOSTS,
         .fault = "a flush holds MPI's lock while it waits",
         .remedy = "under SHMEM_THREAD_MULTIPLE gets and quiets wait for an MPI_Rget instead"},
    [ORIEL_WORKAROUND_WIDE_FLUSH] =
        {.name = "wide-flush",
         .seen_in = "Open MPI 5.0 with osc/rdma",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_OSC_RDMA,
         .fault = "a flush of one PE waits for the window's transfers to all PEs",
         .remedy = "while a large transfer is under way, an atomic on the PE's own word is "
                   "completed by reading the word back"},
    [ORIEL_WORKAROUND_BLOCKING_RGET] = {.name = "blocking-rget",
                                        .seen_in = "Open MPI 4.1",
                                        .series = ORIEL_OPEN_MPI_4,
                                        .component = ORIEL_WHEN_OSC_UCX,
                                        .when = ALWAYS,
                                        .fault =
                                            "MPI_Rget can wait for its target, and never completes "
                                            "if another thread polls at the wrong moment",
                                        .remedy =
                                            "a task waits for a message's round trip instead"},
    [ORIEL_WORKAROUND_BLOCKING_ATOMICS] =
        {.name = "blocking-atomics",
         .seen_in = "Open MPI 4.1, 5.0",
         .series = ANY_OPEN_MPI,
         .when = ORIEL_WHEN_SEVERAL_HOSTS,
         .fault = "MPI_Fetch_and_op waits for its target",
         .remedy =
             "a non-blocking fetching atomic goes as a message, and the target makes the call"},
    [ORIEL_WORKAROUND_UNLOCKED_ATOMICS] =
        {.name = "unlocked-atomics",
         .seen_in = "Open MPI 5.0 with osc/ucx",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_OSC_UCX,
         .fault = "two PEs that release each other's locks for atomics can wait for each other",
         .remedy = "the window hint acc_single_intrinsic turns those locks off"},
    [ORIEL_WORKAROUND_THREAD_EXIT] =
        {.name = "thread-exit",
         .seen_in = "Open MPI 5.0 with osc/ucx",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_OSC_UCX,
         .fault = "a flush fails or crashes if another thread exits meanwhile",
         .remedy = "exits and flushes take turns"},
    [ORIEL_WORKAROUND_BITWISE_BY_SWAP] = {.name = "bitwise-by-swap",
                                          .seen_in = "Open MPI 5.0",
                                          .series = ORIEL_OPEN_MPI_5,
                                          .component = ORIEL_WHEN_OSC_RDMA,
                                          .when = ALWAYS,
                                          .fault =
                                              "osc/rdma gives wrong results for and, or and xor",
                                          .remedy = "each is a loop of compare-and-swap"},
    [ORIEL_WORKAROUND_INDEXED_ATOMICS] =
        {.name = "indexed-atomics",
         .seen_in = "MPICH 4.0, 5.0",
         .series = ANY_MPICH,
         .when = ALWAYS,
         .fault = "an atomic on one's own window costs a message",
         .remedy = "the target of a batch applies its atomics with one MPI_Accumulate"},
    [ORIEL_WORKAROUND_ADAPTER_ATOMICS] =
        {.name = "adapter-atomics",
         .seen_in = "MPICH over libfabric",
         .series = ANY_MPICH | ORIEL_OTHER_MPI,
         .when = ORIEL_WHEN_SEVERAL_HOSTS | ORIEL_WHEN_RDMA | ORIEL_WHEN_LIBFABRIC,
         .fault = "the adapter gets no atomics if any host has two PEs",
         .remedy = "window hints give it all of them, and indexed-atomics is not used"},
    [ORIEL_WORKAROUND_HOST_MATE_STORE] =
        {.name = "host-mate-store",
         .seen_in = "MPICH 5.0; Open MPI 4.1, 5.0",
         .series = ANY_MPI & ~ORIEL_MPICH_4_0,
         .when = ORIEL_WHEN_HOST_MATES,
         .fault = "a host-mate writes into the heap with memcpy, which stores a word twice",
         .remedy = "a put of one word is an MPI_Accumulate, and a wait ends with an atomic fetch "
                   "from its own PE"},
    [ORIEL_WORKAROUND_UNLOCKED_STORE] =
        {.name = "unlocked-store",
         .seen_in = "Open MPI 5.0",
         .series = ORIEL_OPEN_MPI_5,
         .component = ORIEL_WHEN_OSC_RDMA,
         .when = ORIEL_WHEN_THREADS_ON_MPI_PATH,
         .fault = "a thread that is blocked in MPI applies puts with memcpy under no lock",
         .remedy = "every put of one word is an MPI_Accumulate"},
    [ORIEL_WORKAROUND_FORCED_YIELD] =
        {.name = "forced-yield",
         .seen_in = "MPICH; Open MPI with osc/ucx",
         .series = ANY_MPI,
         .when = ORIEL_WHEN_CROWDED,
         .fault = "blocking calls spin for a whole time slice when PEs outnumber cores",
         .remedy = "a timer signal (SIGURG) makes them yield"},
    [ORIEL_WORKAROUND_PROBE_FIRST] =
        {.name = "probe-first",
         .seen_in = "MPICH 5.0",
         .series = ANY_MPICH,
         .fault =
             "a receive from MPI_ANY_SOURCE can stall when host-mates and other hosts both send",
         .remedy = "Oriel probes, and then names the sender"},
    [ORIEL_WORKAROUND_HEARTBEAT] =
        {.name = "heartbeat",
         .seen_in = "MPICH 4.0, 5.0",
         .series = ANY_MPICH,
         .when = ORIEL_WHEN_SEVERAL_HOSTS,
         .fault = "the launcher leaves other hosts running after a PE calls _exit",
         .remedy = "each host sends the next an empty message every second"},
    [ORIEL_WORKAROUND_FINITE_RETRIES] =
        {.name = "finite-retries",
         .seen_in = "MPICH on Soft-RoCE",
         .series = ANY_MPICH,
         .when = ORIEL_WHEN_RDMA,
         .fault = "the adapter resends a heartbeat to a dead PE for ever",
         .remedy = "Oriel asks for 6 retries, since it takes UCX's usual 7 for no limit"},
    [ORIEL_WORKAROUND_FINALIZE_BARRIER] = {.name = "finalize-barrier",
                                           .seen_in = "MPICH 4.0",
                                           .series = MPICH_4,
                                           .when = ORIEL_WHEN_NETWORKED,
                                           .fault = "MPI_Finalize can hang between hosts",
                                           .remedy =
                                               "each PE first sends to every other, and all then "
                                               "synchronize through the launcher's name service"},
    [ORIEL_WORKAROUND_SIGNALED_SENDS] =
        {.name = "signaled-sends",
         .seen_in = "MPICH 5.0 on RDMA",
         .series = ORIEL_MPICH_4_X | ORIEL_MPICH_5 | ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_RDMA,
         .fault = "MPI_Finalize asks peers that may have left whether its last sends have arrived",
         .remedy = "UCX's rc_verbs transport learns that of each send at once"},
    [ORIEL_WORKAROUND_SPARE_WINDOW] =
        {.name = "spare-window",
         .seen_in = "Open MPI 5.0 with osc/ucx",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_OSC_UCX,
         .fault = "the first window shares its connections with other PEs' traffic, and freeing "
                  "the last window stops all answers to them",
         .remedy = "an empty window is used first and freed last"},
    [ORIEL_WORKAROUND_SILENCE_UCX] =
        {.name = "silence-ucx",
         .seen_in = "Open MPI 4.1 with osc/ucx",
         .series = ORIEL_OPEN_MPI_4,
         .component = ORIEL_WHEN_OSC_UCX,
         .when = ORIEL_WHEN_SEVERAL_HOSTS | ORIEL_WHEN_DEFAULT_UCX_LOG,
         .fault = "MPI_Finalize prints errors about peers that have already left",
         .remedy = "Oriel lowers UCX's log level just before it"},
    [ORIEL_WORKAROUND_PMI_FINALIZE] =
        {.name = "pmi-finalize",
         .seen_in = "MPICH 5.0",
         .series = ORIEL_MPICH_4_X | ORIEL_MPICH_5,
         .when = ALWAYS,
         .fault = "MPI_Finalize leaves it to an exit handler to tell the launcher, which kills the "
                  "job if that has already run",
         .remedy = "Oriel tells the launcher itself when it ends MPI at exit"},
    [ORIEL_WORKAROUND_PMI_ABORT] =
        {.name = "pmi-abort",
         .seen_in = "MPICH 4.0, 5.0",
         .series = ANY_MPICH,
         .when = ALWAYS,
         .fault = "MPI_Abort fails an assertion in a signal handler that has interrupted MPI",
         .remedy = "Oriel tells the launcher itself"},
    [ORIEL_WORKAROUND_LINGERING_ABORT] =
        {.name = "lingering-abort",
         .seen_in = "Open MPI 5.0",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_SEVERAL_HOSTS,
         .fault = "a PE that sees a socket close can replace MPI_Abort's status with its own",
         .remedy = "the caller tells the launcher through PMIx, and waits to be ended"},
    [ORIEL_WORKAROUND_NO_OFI_RMA] =
        {.name = "no-ofi-rma",
         .seen_in = "Intel MPI 2021.18",
         .series = ORIEL_INTEL_MPI,
         .when = ORIEL_WHEN_NO_RDMA,
         .fault = "over TCP, messages go missing after a put to another host",
         .remedy = "Oriel sets MPIR_CVAR_CH4_OFI_ENABLE_RMA=0"},
    [ORIEL_WORKAROUND_EARLY_UNLINK] =
        {.name = "early-unlink",
         .seen_in = "MPICH 5.0",
         .series = ORIEL_MPICH_5,
         .when = ALWAYS,
         .fault = "a job that ends without MPI_Finalize leaves a file in /dev/shm",
         .remedy = "Oriel removes its name at start-up"},
    [ORIEL_WORKAROUND_ABORT_UNLINK] =
        {.name = "abort-unlink",
         .seen_in = "Open MPI 5.0",
         .series = ORIEL_OPEN_MPI_5,
         .when = ORIEL_WHEN_NO_LAUNCHER,
         .fault = "a process with no launcher leaves a file in /dev/shm when it aborts",
         .remedy = "Oriel removes its name first"},
};

uint64_t oriel_workarounds_in_force;

void oriel_workarounds_select(enum oriel_mpi_series series, unsigned traits,
                              struct oriel_forced_workarounds forced) {
    uint64_t chosen = forced.on;
    for (int i = 0; i < ORIEL_WORKAROUNDS; i++) {
        const struct oriel_workaround_entry *entry = &oriel_workaround_table[i];
        bool affected =
            entry->series & series || (series & ANY_OPEN_MPI && entry->component & traits);
        if (affected && (entry->when & traits) == entry->when) chosen |= UINT64_C(1) << i;
    }
    oriel_workarounds_in_force = chosen & ~forced.off;
}

struct word {
    char text[64]; /* longer than any name */
};

/* The start of `text`, without the characters in `dropped`. */
static struct word word_of(const char *text, size_t length, const char *dropped) {
    struct word word = {""};
    for (size_t i = 0, kept = 0; i < length && kept < sizeof word.text - 1; i++)
        if (!isspace((unsigned char)text[i]) && !strchr(dropped, text[i]))
            word.text[kept++] = text[i];
    return word;
}

static size_t distance(const char *typed, int workaround) {
    const char *name = oriel_workaround_table[workaround].name;
    return oriel_edit_distance(word_of(typed, strlen(typed), "-_").text,
                               word_of(name, strlen(name), "-_").text);
}

static int nearest_to(const char *typed) {
    int nearest = 0;
    for (int i = 1; i < ORIEL_WORKAROUNDS; i++)
        if (distance(typed, i) < distance(typed, nearest)) nearest = i;
    return nearest;
}

static const char *parse_item(const char *item, size_t length,
                              struct oriel_forced_workarounds *forced) {
    static char complaint[256];
    size_t name_length = strcspn(item, "=,");
    bool has_value = name_length < length;
    struct word name = word_of(item, name_length, "");
    if (!name.text[0] && !has_value) return NULL;
    struct word value = has_value ? word_of(item + name_length + 1, length - name_length - 1, "")
                                  : (struct word){"on"};
    int nearest = nearest_to(name.text);
    const char *known = oriel_workaround_table[nearest].name;
    uint64_t on;
    bool cut_off = strlen(name.text) == sizeof name.text - 1;
    if (cut_off || distance(name.text, nearest) > 0) {
        snprintf(
            complaint, sizeof complaint,
            "ORIEL_WORKAROUNDS names \"%s\", which is no workaround; did you mean %s? It takes "
            "NAME=on or NAME=off, with commas between",
            name.text, known);
    } else if (!oriel_parse_word(value.text, "off|on", &on)) {
        snprintf(complaint, sizeof complaint,
                 "ORIEL_WORKAROUNDS sets %s to \"%s\", but it takes on or off, and then a comma",
                 known, value.text);
    } else {
        *(on ? &forced->on : &forced->off) |= UINT64_C(1) << nearest;
        if (!(forced->on & forced->off)) return NULL;
        snprintf(complaint, sizeof complaint, "ORIEL_WORKAROUNDS sets %s both on and off", known);
    }
    return complaint;
}

const char *oriel_workarounds_parse(const char *list, struct oriel_forced_workarounds *forced) {
    struct oriel_forced_workarounds read = {0};
    *forced = read;
    for (const char *item = list; item && *item;) {
        size_t length = strcspn(item, ",");
        const char *complaint = parse_item(item, length, &read);
        if (complaint) return complaint;
        item += length + (item[length] == ',');
    }
    *forced = read;
    return NULL;
}
