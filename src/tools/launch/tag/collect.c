#include "tools/launch/tag/tag.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A longer line is broken, so that memory stays bounded. */
enum { LONGEST_LINE = 1 << 20, MOST_PES = 1 << 24 };

/* The unfinished lines: two for each PE, of standard output and of standard error. */
static struct line {
    char *text;
    size_t length;
} * lines;
static size_t line_count;

static pid_t launcher;
static int from_launcher;

static void *resized(void *memory, size_t bytes) {
    memory = realloc(memory, bytes);
    if (!memory) err(EXIT_FAILURE, "cannot hold the PEs' output");
    return memory;
}

static void print_line(size_t index) {
    struct line *line = &lines[index];
    FILE *stream = index % 2 ? stderr : stdout;
    fprintf(stream, "[%zu] ", index / 2);
    fwrite(line->text, 1, line->length, stream);
    if (line->text[line->length - 1] != '\n') putc('\n', stream);
    line->length = 0;
}

static void take_text(FILE *input, size_t index, size_t bytes) {
    if (index >= line_count) {
        lines = resized(lines, (index + 1) * sizeof *lines);
        while (line_count <= index) lines[line_count++] = (struct line){0};
    }
    struct line *line = &lines[index];
    line->text = resized(line->text, line->length + bytes);
    for (int byte; bytes-- && (byte = getc(input)) != EOF;) {
        line->text[line->length++] = (char)byte;
        if (byte == '\n' || line->length == LONGEST_LINE) print_line(index);
    }
}

/* Reads digits, and the separator after them. */
static size_t take_number(FILE *input) {
    size_t number = 0;
    for (int byte; (byte = getc(input)) >= '0' && byte <= '9';) number = 10 * number + byte - '0';
    return number;
}

static void take_frame(FILE *input) {
    size_t pe = take_number(input), stream = take_number(input), bytes = take_number(input);
    if (pe >= MOST_PES || bytes == 0 || bytes > FRAME_TEXT_BYTES) return;
    take_text(input, 2 * pe + (stream == STDERR_FILENO), bytes);
    getc(input);
}

/* The launcher's own messages pass as they are. */
static void print_output(FILE *input) {
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    setvbuf(stderr, NULL, _IOFBF, BUFSIZ);
    bool has_reader = true;
    for (int byte; (byte = getc(input)) != EOF;) {
        if (byte == FRAME_MARK)
            take_frame(input);
        else if (putc(byte, stderr) != '\n')
            continue;
        if (fflush(NULL) && has_reader) {
            has_reader = false;
            kill(launcher, SIGTERM);
        }
    }
    for (size_t index = 0; index < line_count; index++)
        if (lines[index].length) print_line(index);
}

static void on_signal(int number, siginfo_t *info, void *context) {
    int error = errno;
    (void)context;
    if (number == SIGCHLD) /* read no more than has come: an ssh may keep the pipe open */
        fcntl(from_launcher, F_SETFL, O_NONBLOCK);
    else if (info->si_pid) /* a terminal's signal reaches the launcher by itself */
        kill(launcher, number);
    errno = error;
}

void collect_output(void) {
    static const int signals[] = {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP};
    sigset_t all, usual;
    int ends[2], status = 0;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    if (pipe(ends) || (launcher = fork()) < 0) err(EXIT_FAILURE, "cannot start the launcher");
    if (launcher == 0) {
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        close(ends[1]);
        sigprocmask(SIG_SETMASK, &usual, NULL);
        return;
    }
    close(ends[1]);
    from_launcher = ends[0];
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    print_output(fdopen(from_launcher, "r"));
    waitpid(launcher, &status, 0);
    status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    exit(status || (!fflush(NULL) && !ferror(stdout)) ? status : EXIT_FAILURE);
}
