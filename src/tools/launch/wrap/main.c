/* oriel-wrap does for oshrun what the launchers do badly or not at all. oshrun uses it only in a
 * job that needs one of its duties.
 *
 *   oriel-wrap DUTIES launcher LAUNCHER...   runs around the launcher
 *   oriel-wrap DUTIES VARIABLE PROGRAM...    runs ahead of a PE, whose number is in that variable
 *   oriel-wrap deadline SECONDS COMMAND...   runs around all of that (deadline.h)
 *
 * DUTIES is a list of these words, with commas between:
 *   input      pass standard input to PE 0 no faster than it reads (input.h)
 *   copies     with input: the launcher gives the input to every PE
 *   output     tag each line of output with its PE (output.h)
 *   watch      report it when Oriel starts on this host (start_mark.h)
 *   start      fail if no such report comes
 *   arguments  unpack the program's arguments (arguments.h) */
#include "tools/launch/wrap/arguments.h"
#include "tools/launch/wrap/collect.h"
#include "tools/launch/wrap/deadline.h"
#include "tools/launch/wrap/input.h"
#include "tools/launch/wrap/output.h"
#include "tools/launch/wrap/start_mark.h"

#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *duties;

static bool has_duty(const char *name) { return strstr(duties, name) != NULL; }

/* Returns -1 if the launcher does not say. */
static int pe_number(const char *variable) {
    const char *text = getenv(variable) ? getenv(variable) : getenv("PMI_ID"); /* -pmi-port */
    if (!text && (has_duty("input") || has_duty("output")))
        errx(EXIT_FAILURE, "the launcher has not set %s, which %s", variable,
             has_duty("output") ? "--tag-output needs" : "oshrun needs to pass on its input");
    return text ? (int)strtol(text, NULL, 10) : -1;
}

/* shmem_init is collective, so PE 0's start stands for that of all. */
static void prepare_pe(int pe) {
    if (has_duty("watch") && pe <= 0) watch_for_start();
    if (has_duty("input") && pe == 0) receive_input();
    if (has_duty("input") && pe != 0) ignore_input(has_duty("copies"));
    if (has_duty("output")) send_output(pe);
}

static void prepare_launcher(void) {
    collect_frames(has_duty("input"), has_duty("start"));
    if (has_duty("watch")) watch_for_start();
}

int main(int argc, char **argv) {
    if (argc < 4) errx(2, "this program is a part of oshrun");
    duties = argv[1];
    char **command = argv + 3;
    if (has_duty("deadline"))
        enforce_deadline((unsigned)strtoul(argv[2], NULL, 10));
    else if (!strcmp(argv[2], "launcher"))
        prepare_launcher();
    else
        prepare_pe(pe_number(argv[2]));
    if (has_duty("arguments")) command = unpack_arguments(command);
    execvp(command[0], command);
    if (errno == ENOENT) execv(command[0], command); /* a bare name in the folder of -wdir */
    int status = errno == ENOENT ? 127 : 126;
    warn("cannot run %s", command[0]);
    _exit(status);
}
