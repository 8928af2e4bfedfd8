#include "tools/launch/wrap/collect.h"

#include "tools/launch/wrap/frames.h"
#include "tools/launch/wrap/input.h"
#include "tools/launch/wrap/launcher.h"
#include "tools/launch/wrap/processes.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A longer line is broken, so that memory stays bounded. */
enum { LONGEST_LINE = 1 << 20, MOST_PES = 1 << 24 };

/* The unfinished lines: two for each PE, of standard output and of standard error. */
static struct line {
    char *text;
    size_t length;
} * lines;
static size_t line_count;

static int from_launcher;
static bool oriel_has_started;

static void *resized(void *memory, size_t bytes) {
    memory = realloc(memory, bytes);
    if (!memory) err(EXIT_FAILURE, "cannot hold the PEs' output");
    return memory;
}

/* The job ends when nobody reads its output any more. */
static void flush_output(void) {
    static bool has_reader = true;
    if (fflush(NULL) && has_reader) {
        has_reader = false;
        signal_launcher(SIGTERM);
    }
}

/* Flushes before it waits, so that a prompt appears without its newline. */
static int next_byte(void) {
    static unsigned char buffer[1 << 16];
    static ssize_t next, filled;
    if (next >= filled) {
        flush_output();
        next = 0;
        filled = read(from_launcher, buffer, sizeof buffer);
    }
    return next < filled ? buffer[next++] : EOF;
}

static void print_line(size_t index) {
    struct line *line = &lines[index];
    FILE *stream = index % 2 ? stderr : stdout;
    fprintf(stream, "[%zu] ", index / 2);
    fwrite(line->text, 1, line->length, stream);
    if (line->text[line->length - 1] != '\n') putc('\n', stream);
    line->length = 0;
}

static void take_text(size_t index, size_t bytes) {
    if (index >= line_count) {
        lines = resized(lines, (index + 1) * sizeof *lines);
        while (line_count <= index) lines[line_count++] = (struct line){0};
    }
    struct line *line = &lines[index];
    line->text = resized(line->text, line->length + bytes);
    for (int byte; bytes-- && (byte = next_byte()) != EOF;) {
        line->text[line->length++] = (char)byte;
        if (byte == '\n' || line->length == LONGEST_LINE) print_line(index);
    }
}

/* Reads digits, and the separator after them. */
static size_t take_number(void) {
    size_t number = 0;
    for (int byte; (byte = next_byte()) >= '0' && byte <= '9';) number = 10 * number + byte - '0';
    return number;
}

static void take_notice(int notice) {
    if (notice == ORIEL_STARTED)
        oriel_has_started = true;
    else
        take_input_request((char)notice);
}

static void take_frame(void) {
    size_t pe = take_number(), stream = take_number(), bytes = take_number();
    if (pe >= MOST_PES || bytes == 0 || bytes > FRAME_TEXT_BYTES) return;
    if (stream == STDIN_FILENO)
        take_notice(next_byte());
    else
        take_text(2 * pe + (stream == STDERR_FILENO), bytes);
    next_byte();
    flush_output();
}

/* All that is no frame passes as it is. */
static void print_output(void) {
    static char error_buffer[BUFSIZ];
    setvbuf(stdout, NULL, _IOFBF, BUFSIZ);
    setvbuf(stderr, error_buffer, _IOFBF, sizeof error_buffer);
    size_t matched = 0; /* the bytes of a mark that have come */
    for (int byte; (byte = next_byte()) != EOF;) {
        if (matched && byte != FRAME_MARK[matched]) {
            fwrite(FRAME_MARK, 1, matched, stderr);
            matched = 0;
        }
        if (byte != FRAME_MARK[matched]) {
            putc(byte, stderr);
            if (byte == '\n') flush_output(); /* or other writers' lines could split this one */
        } else if (++matched == sizeof FRAME_MARK - 1) {
            take_frame();
            matched = 0;
        }
    }
    fwrite(FRAME_MARK, 1, matched, stderr);
    for (size_t index = 0; index < line_count; index++)
        if (lines[index].length) print_line(index);
}

/* Read no more than has come: an ssh may keep the pipe open. */
static void on_launchers_end(int signal) {
    int error = errno;
    (void)signal;
    fcntl(from_launcher, F_SETFL, O_NONBLOCK);
    errno = error;
}

/* Otherwise a pipe would get the number of a stream that the user has closed. */
static void open_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
}

static void move_to_stream(int file, int stream) {
    dup2(file, stream);
    close(file);
}

static int refuse_other_library(void) {
    fputs("oshrun: Oriel never ran, so nothing was checked, reordered or profiled: the program "
          "ended without calling this Oriel's shmem_init. If it is an OpenSHMEM program, `ldd` "
          "shows which library it uses; build it with Oriel's oshcc\n",
          stderr);
    return EXIT_FAILURE;
}

void collect_frames(bool feeds_input, bool requires_start) {
    int errors[2];
    open_closed_streams();
    int input = feeds_input ? start_feeding_input() : -1;
    open_pipe(errors);
    from_launcher = errors[0];
    if (fork_launcher(on_launchers_end)) {
        close(errors[0]);
        move_to_stream(errors[1], STDERR_FILENO);
        if (feeds_input) move_to_stream(input, STDIN_FILENO);
        return;
    }
    close(errors[1]);
    if (feeds_input) close(input);
    print_output();
    int status = await_launchers_end();
    if (status == 0 && requires_start && !oriel_has_started) status = refuse_other_library();
    exit(status || (!fflush(NULL) && !ferror(stdout)) ? status : EXIT_FAILURE);
}
