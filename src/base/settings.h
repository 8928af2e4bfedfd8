/* The environment variables. One table in settings.c drives parsing, SHMEM_INFO and the docs. */
#ifndef ORIEL_BASE_SETTINGS_H
#define ORIEL_BASE_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum oriel_switch { ORIEL_OFF, ORIEL_ON, ORIEL_AUTO };
enum { ORIEL_AGGREGATE_STREAMS = ORIEL_AUTO + 1 }; /* ORIEL_AGGREGATE's word beyond those */
enum oriel_atomics { ORIEL_ATOMICS_AUTO, ORIEL_ATOMICS_CPU, ORIEL_ATOMICS_MPI };
enum oriel_task_comm { ORIEL_TASK_COMM_AUTO, ORIEL_TASK_COMM_DIRECT, ORIEL_TASK_COMM_OFFLOAD };
enum oriel_placement { ORIEL_PLACE_ROUND_ROBIN, ORIEL_PLACE_RANDOM, ORIEL_PLACE_LEAST_USED };

/* The heap window and its duplicates. */
enum { ORIEL_MAX_WINDOWS = 257 };

struct oriel_setting {
    bool given;
    uint64_t value;   /* a number, a size in bytes, or one of the setting's words as an enum */
    const char *text; /* as the user typed it, or NULL */
};

struct oriel_settings {
    struct oriel_setting version, info, debug, symmetric_size;
    struct oriel_setting direct, progress, aggregate; /* enum oriel_switch */
    struct oriel_setting atomics;
    struct oriel_setting ctx_windows, ctx_policy, ctx_threshold, ctx_private;
    struct oriel_setting workers, task_comm, task_stack;
    struct oriel_setting check;
    struct oriel_setting strict, keep_going, suppress, report, error_exitcode;
    struct oriel_setting chaos, schedule; /* if given: the seed, or ORIEL_RANDOM_SEED */
    struct oriel_setting turn_limit;      /* in milliseconds */
    struct oriel_setting predict, predict_record;
    struct oriel_setting profile, profile_events;
    struct oriel_setting simulate_hosts; /* 1 for none */
    struct oriel_setting workarounds;    /* only the text, which the MPI backend reads */
    struct oriel_setting expect_pes;
    struct oriel_setting start_mark;
    struct oriel_setting redirect_exit, redirect_mpi_init, redirect_streams;
    struct oriel_setting library_check, padded_free;
    struct oriel_setting small_limits;
    struct oriel_setting timeout; /* in seconds */
};

#define ORIEL_RANDOM_SEED UINT64_MAX

extern struct oriel_settings oriel_settings;

/* Whether the PEs run one at a time. */
static inline bool oriel_is_scheduled(const struct oriel_settings *settings) {
    return settings->schedule.given || settings->predict.given;
}

/* Reads the environment. A bad value leaves its default in force, and the first one's description
 * is returned; otherwise NULL. */
const char *oriel_settings_read(void);

/* Whether SHMEM_SYMMETRIC_HEAP_SIZE stands in for the standard's variables. */
bool oriel_settings_use_open_mpis_heap_size(void);

/* The setting whose name is most like `name`. */
const char *oriel_settings_nearest(const char *name);

/* Prints the table with the values in force, as Markdown. */
void oriel_settings_print(FILE *to);

#endif
