#include "base/settings.h"

#include "base/parse.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct oriel_settings oriel_settings;

enum form { ANYTHING, SIZE, COUNT, WORD, SEED, TEXT, NETWORK, SWITCHES };

static const struct row {
    const char *name;
    struct oriel_setting *setting;
    enum form form;
    uint64_t initial, least, most;
    const char *words; /* in the order of their enum */
    const char *default_text, *meaning;
} table[] = {
    {"SHMEM_VERSION", &oriel_settings.version, ANYTHING, .default_text = "unset",
     .meaning = "Print the library's version at start-up."},
    {"SHMEM_INFO", &oriel_settings.info, ANYTHING, .default_text = "unset",
     .meaning =
         "Print the versions, the paths chosen, the workarounds and this table at start-up."},
    {"SHMEM_DEBUG", &oriel_settings.debug, ANYTHING, .default_text = "unset",
     .meaning = "Print each PE's memory layout, and which window each context gets."},
    {"SHMEM_SYMMETRIC_SIZE", &oriel_settings.symmetric_size, SIZE, .initial = 512 << 20,
     .most = UINT64_C(1) << 60, .default_text = "512M, or less where memory is short or pinned",
     .meaning = "The size of each PE's symmetric heap."},
    {"ORIEL_DIRECT", &oriel_settings.direct, WORD, .initial = ORIEL_AUTO, .words = "off|on|auto",
     .default_text = "auto",
     .meaning = "Use loads and stores between PEs that share memory. `on` is the same as `auto`; "
                "`off` sends everything through MPI."},
    {"ORIEL_PROGRESS", &oriel_settings.progress, WORD, .initial = ORIEL_AUTO,
     .words = "off|on|auto", .default_text = "auto",
     .meaning = "Run a thread that serves other PEs while this one computes. `auto` runs it when "
                "PEs communicate through MPI or use active messages."},
    {"ORIEL_AGGREGATE", &oriel_settings.aggregate, WORD, .initial = ORIEL_AUTO,
     .words = "off|on|auto|streams", .default_text = "auto",
     .meaning = "`on` gathers small operations into messages, and moves large ones by send and "
                "receive. `streams` gathers only long streams of small operations. Between hosts, "
                "`auto` is `streams` if the network can deliver a put without the target's help, "
                "as with RDMA, and otherwise `on`."},
    {"ORIEL_ATOMICS", &oriel_settings.atomics, WORD, .initial = ORIEL_ATOMICS_AUTO,
     .words = "auto|cpu|mpi", .default_text = "auto",
     .meaning =
         "Who does atomics in a job that spans hosts: the CPUs of the word's host, or MPI. `auto` "
         "chooses the CPUs, unless the network can do an atomic without the target's help."},
    {"ORIEL_CTX_WINDOWS", &oriel_settings.ctx_windows, COUNT, .most = ORIEL_MAX_WINDOWS - 1,
     .default_text =
         "twice the PE's share of the cores, but from 4 to 32, and 0 if no route uses a window",
     .meaning =
         "How many duplicates of the heap's MPI window are made at start-up for contexts to use."},
    {"ORIEL_CTX_POLICY", &oriel_settings.ctx_policy, WORD, .initial = ORIEL_PLACE_LEAST_USED,
     .words = "round-robin|random|least-used", .default_text = "least-used",
     .meaning = "How a new context chooses among the windows that contexts share."},
    {"ORIEL_CTX_THRESHOLD", &oriel_settings.ctx_threshold, COUNT, .initial = 1, .least = 1,
     .most = INT32_MAX, .default_text = "1",
     .meaning = "When every shared window has this many contexts, the next context takes an unused "
                "window."},
    {"ORIEL_CTX_PRIVATE", &oriel_settings.ctx_private, WORD, .initial = ORIEL_ON, .words = "off|on",
     .default_text = "on", .meaning = "Give each thread's private contexts a window of their own."},
    {"ORIEL_WORKERS", &oriel_settings.workers, COUNT, .least = 1, .most = 1024,
     .default_text = "the PE's share of the cores",
     .meaning = "How many worker threads run each PE's tasks."},
    {"ORIEL_TASK_COMM", &oriel_settings.task_comm, WORD, .initial = ORIEL_TASK_COMM_AUTO,
     .words = "auto|direct|offload", .default_text = "auto",
     .meaning = "With `direct`, each worker makes its own tasks' OpenSHMEM calls. With `offload`, "
                "one worker makes them all."},
    {"ORIEL_TASK_STACK", &oriel_settings.task_stack, SIZE, .initial = 256 << 10, .least = 64 << 10,
     .most = 1 << 30, .default_text = "256K", .meaning = "The size of each task's stack."},
    {"ORIEL_CHECK", &oriel_settings.check, WORD, .initial = ORIEL_OFF, .words = "off|on",
     .default_text = "off", .meaning = "Look for misuse, deadlock and races (`oshrun --check`)."},
    {"ORIEL_STRICT", &oriel_settings.strict, WORD, .initial = ORIEL_OFF, .words = "off|on",
     .default_text = "off",
     .meaning = "Fail a checked run with a suspicious call, or in which anything went unchecked "
                "(`oshrun --strict`)."},
    {"ORIEL_KEEP_GOING", &oriel_settings.keep_going, WORD, .initial = ORIEL_OFF, .words = "off|on",
     .default_text = "off",
     .meaning = "Keep running after the checker finds an error, and fail at the end (`oshrun "
                "--keep-going`)."},
    {"ORIEL_SUPPRESS", &oriel_settings.suppress, TEXT, .default_text = "unset",
     .meaning = "Ignore the findings that match this file's patterns (`oshrun --suppress`)."},
    {"ORIEL_REPORT", &oriel_settings.report, TEXT, .default_text = "unset",
     .meaning = "Write the checker's findings to this file: as a page with pictures if it ends in "
                ".html, and otherwise as SARIF (`oshrun --report`)."},
    {"ORIEL_ERROR_EXITCODE", &oriel_settings.error_exitcode, COUNT, .initial = 1, .least = 1,
     .most = 255, .default_text = "1",
     .meaning = "The exit status of a job in which the checker found an error (`oshrun "
                "--error-exitcode`)."},
    {"ORIEL_CHAOS", &oriel_settings.chaos, SEED, .default_text = "off",
     .meaning = "Delay and reorder operations as far as the standard allows (`oshrun --chaos`)."},
    {"ORIEL_SCHEDULE", &oriel_settings.schedule, SEED, .default_text = "off",
     .meaning =
         "Run the PEs one at a time, in an order that the seed decides (`oshrun --schedule`)."},
    {"ORIEL_TURN_LIMIT", &oriel_settings.turn_limit, COUNT, .initial = 3000, .least = 1,
     .most = INT32_MAX, .default_text = "3000",
     .meaning = "How many milliseconds a scheduled PE may compute or sleep between two OpenSHMEM "
                "calls before it loses its turn."},
    {"ORIEL_PREDICT", &oriel_settings.predict, NETWORK, .default_text = "unset",
     .meaning = "Run in simulated time on this network (`oshrun --predict`)."},
    {"ORIEL_PROFILE", &oriel_settings.profile, TEXT, .default_text = "unset",
     .meaning = "Write a profile into this directory (`oshrun --profile`)."},
    {"ORIEL_PROFILE_EVENTS", &oriel_settings.profile_events, COUNT, .most = 100000000,
     .default_text = "20000, or 500000 shared among the PEs if that is less",
     .meaning = "How many calls of each PE the profile's trace keeps."},
    {"ORIEL_SIMULATE_HOSTS", &oriel_settings.simulate_hosts, COUNT, .initial = 1, .least = 1,
     .most = INT32_MAX, .default_text = "1",
     .meaning = "Split one machine's PEs into this many hosts (`oshrun --simulate-hosts`)."},
    {"ORIEL_TIMEOUT", &oriel_settings.timeout, COUNT, .least = 1, .most = INT32_MAX,
     .default_text = "unset",
     .meaning =
         "End the job after this many seconds, and say where each PE is (`oshrun --timeout`)."},
    {"ORIEL_WORKAROUNDS", &oriel_settings.workarounds, SWITCHES, .default_text = "unset",
     .meaning = "Force MPI workarounds on or off, whichever MPI is running."},
    {"ORIEL_REDIRECT_EXIT", &oriel_settings.redirect_exit, WORD, .initial = ORIEL_ON,
     .words = "off|on", .default_text = "on",
     .meaning = "Redirect the calls to `_exit`, `quick_exit` and `exec` of a program that `oshcc` "
                "did not link, such as Python. With `off`, the launcher takes them for a crash."},
    {"ORIEL_REDIRECT_MPI_INIT", &oriel_settings.redirect_mpi_init, WORD, .initial = ORIEL_ON,
     .words = "off|on", .default_text = "on",
     .meaning = "Redirect `MPI_Init` in an MPI program whose library uses Oriel. With `off`, MPI "
                "may start without the thread level and the defaults that Oriel needs."},
    {"ORIEL_REDIRECT_STREAMS", &oriel_settings.redirect_streams, WORD, .initial = ORIEL_ON,
     .words = "off|on", .default_text = "on",
     .meaning = "Redirect some of libstdc++'s calls, so that C++ file streams are flushed when "
                "another PE ends the job. With `off`, their buffered output is lost then."},
    {"ORIEL_LIBRARY_CHECK", &oriel_settings.library_check, WORD, .initial = ORIEL_ON,
     .words = "off|on", .default_text = "on",
     .meaning = "Stop a program that has loaded two OpenSHMEMs or two MPIs. Use `off` if one only "
                "passes calls to the other, as MPItrampoline does."},
    {"ORIEL_PADDED_FREE", &oriel_settings.padded_free, WORD, .initial = ORIEL_OFF,
     .words = "off|on", .default_text = "off",
     .meaning = "Let `shmem_free` take a pointer up to 4 KiB into a block, for a program that "
                "aligns its blocks by hand."},
    {"ORIEL_SMALL_LIMITS", &oriel_settings.small_limits, WORD, .initial = ORIEL_OFF,
     .words = "off|on", .default_text = "off",
     .meaning = "Shrink Oriel's buffers, credits and deadlines, so that a small test reaches them. "
                "This makes the job slow."},
    {"ORIEL_EXPECT_PES", &oriel_settings.expect_pes, COUNT, .least = 1, .most = INT32_MAX,
     .default_text = "unset",
     .meaning = "Refuse to start unless the job has this many PEs. `oshrun` sets it."},
    {"ORIEL_PREDICT_RECORD", &oriel_settings.predict_record, TEXT, .default_text = "unset",
     .meaning = "Append each line's predicted time to this file, for a list of sizes. `oshrun` "
                "sets it."},
    {"ORIEL_START_MARK", &oriel_settings.start_mark, TEXT, .default_text = "unset",
     .meaning = "Write to this named pipe at start-up, to show that Oriel ran. `oshrun` sets it."},
};

enum { ROWS = sizeof table / sizeof *table };

struct phrase {
    char text[128];
};

static struct phrase what_it_takes(const struct row *row) {
    struct phrase phrase = {""};
    switch (row->form) {
    case ANYTHING: return (struct phrase){"any value"};
    case SEED: return (struct phrase){"a seed (a whole number), random or off"};
    case SWITCHES: return (struct phrase){"NAME=on or NAME=off, with commas between"};
    case TEXT: return (struct phrase){"a path"};
    case NETWORK: return (struct phrase){"a preset, figures or a path"};
    case SIZE:
        if (!row->least) return (struct phrase){"a size such as 4096, 64k, 512M or 1.5G"};
        snprintf(phrase.text, sizeof phrase.text, "a size from %" PRIu64 "K to %" PRIu64 "G",
                 row->least >> 10, row->most >> 30);
        break;
    case COUNT:
        snprintf(phrase.text, sizeof phrase.text, "a whole number from %" PRIu64 " to %" PRIu64,
                 row->least, row->most);
        break;
    case WORD:
        for (const char *word = row->words; *word;) {
            size_t length = strcspn(word, "|"), used = strlen(phrase.text);
            const char *joint = !used ? "" : word[length] ? ", " : " or ";
            snprintf(phrase.text + used, sizeof phrase.text - used, "%s%.*s", joint, (int)length,
                     word);
            word += length + (word[length] != '\0');
        }
    }
    return phrase;
}

static bool parse(const struct row *row, const char *text, struct oriel_setting *setting) {
    uint64_t *value = &setting->value;
    switch (row->form) {
    case SIZE: return oriel_parse_size(text, value) && *value >= row->least && *value <= row->most;
    case COUNT:
        return oriel_parse_count(text, value) && *value >= row->least && *value <= row->most;
    case WORD: return oriel_parse_word(text, row->words, value);
    case SEED:
        if (oriel_parse_count(text, value)) return *value != ORIEL_RANDOM_SEED;
        if (!oriel_parse_word(text, "off|on|random", value)) return false;
        setting->given = *value != ORIEL_OFF;
        *value = ORIEL_RANDOM_SEED;
        return true;
    default: return true;
    }
}

bool oriel_settings_use_open_mpis_heap_size(void) {
    return getenv("SHMEM_SYMMETRIC_HEAP_SIZE") && !getenv("SHMEM_SYMMETRIC_SIZE") &&
           !getenv("SMA_SYMMETRIC_SIZE");
}

const char *oriel_settings_read(void) {
    static char complaint[512];
    complaint[0] = '\0';
    for (const struct row *row = table; row < table + ROWS; row++) {
        char name[32];
        snprintf(name, sizeof name, "%s", row->name);
        if (!getenv(name) && strncmp(name, "SHMEM_", strlen("SHMEM_")) == 0)
            snprintf(name, sizeof name, "SMA_%s", row->name + strlen("SHMEM_"));
        if (row->setting == &oriel_settings.symmetric_size &&
            oriel_settings_use_open_mpis_heap_size())
            snprintf(name, sizeof name, "SHMEM_SYMMETRIC_HEAP_SIZE");
        const char *text = getenv(name);
        struct oriel_setting read = {.given = true, .text = text};
        /* As in a shell, an empty variable of Oriel's own counts as unset. */
        bool unset = !text || (!text[strspn(text, " \t\r\n")] && name[0] == 'O');
        bool good = unset || parse(row, text, &read);
        *row->setting = unset || !good ? (struct oriel_setting){.value = row->initial} : read;
        if (!good && !complaint[0])
            snprintf(complaint, sizeof complaint, "%s is \"%.200s\", but it takes %s", name, text,
                     what_it_takes(row).text);
    }
    return complaint[0] ? complaint : NULL;
}

const char *oriel_settings_nearest(const char *name) {
    const char *nearest = table[0].name;
    for (const struct row *row = table; row < table + ROWS; row++)
        if (oriel_edit_distance(name, row->name) < oriel_edit_distance(name, nearest))
            nearest = row->name;
    return nearest;
}

void oriel_settings_print(FILE *to) {
    fputs("| Variable | Takes | Default | Meaning |\n|---|---|---|---|\n", to);
    for (const struct row *row = table; row < table + ROWS; row++)
        fprintf(to, "| `%s` | %s | %s | %s |\n", row->name, what_it_takes(row).text,
                row->default_text, row->meaning);
    for (const struct row *row = table; row < table + ROWS; row++)
        if (row->setting->text) fprintf(to, "set: %s=%s\n", row->name, row->setting->text);
}
