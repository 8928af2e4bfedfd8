/* Input and output. What a routine writes is checked afterwards, when its length is known. */
#include "tools/check/instrument/libc.h"

#include <stdio.h>
#include <sys/types.h>

int __real_vfprintf(FILE *stream, const char *format, va_list arguments);
int __real_vsprintf(char *to, const char *format, va_list arguments);
int __real_vsnprintf(char *to, size_t room, const char *format, va_list arguments);
int __real_puts(const char *text);
int __real_fputs(const char *text, FILE *stream);
char *__real_fgets(char *to, int room, FILE *stream);
size_t __real_fwrite(const void *from, size_t size, size_t count, FILE *stream);
size_t __real_fread(void *to, size_t size, size_t count, FILE *stream);
ssize_t __real_write(int file, const void *from, size_t bytes);
ssize_t __real_read(int file, void *to, size_t bytes);
ORIEL_TWIN int __real___vfprintf_chk(FILE *stream, int level, const char *format,
                                     va_list arguments);
ORIEL_TWIN int __real___vsprintf_chk(char *to, int level, size_t capacity, const char *format,
                                     va_list arguments);
ORIEL_TWIN int __real___vsnprintf_chk(char *to, size_t room, int level, size_t capacity,
                                      const char *format, va_list arguments);
ORIEL_TWIN char *__real___fgets_chk(char *to, size_t capacity, int room, FILE *stream);
ORIEL_TWIN size_t __real___fread_chk(void *to, size_t capacity, size_t size, size_t count,
                                     FILE *stream);
ORIEL_TWIN ssize_t __real___read_chk(int file, void *to, size_t bytes, size_t capacity);

/* The further arguments of a fortified twin. A plain routine has NULL for these. */
struct fortification {
    int level;
    size_t capacity;
};

#define FORTIFIED(level, capacity) (&(struct fortification){level, capacity})

static int print_to_stream(struct oriel_libc_call call, const struct fortification *twin,
                           FILE *stream, const char *format, va_list arguments) {
    oriel_libc_check_printf(call, format, arguments);
    return twin ? __real___vfprintf_chk(stream, twin->level, format, arguments)
                : __real_vfprintf(stream, format, arguments);
}

static int print_to_string(struct oriel_libc_call call, const struct fortification *twin, char *to,
                           const char *format, va_list arguments) {
    oriel_libc_check_printf(call, format, arguments);
    int length = twin ? __real___vsprintf_chk(to, twin->level, twin->capacity, format, arguments)
                      : __real_vsprintf(to, format, arguments);
    if (length >= 0) oriel_libc_writes(call, to, (size_t)length + 1);
    return length;
}

static int print_at_most(struct oriel_libc_call call, const struct fortification *twin, char *to,
                         size_t room, const char *format, va_list arguments) {
    oriel_libc_check_printf(call, format, arguments);
    int length =
        twin ? __real___vsnprintf_chk(to, room, twin->level, twin->capacity, format, arguments)
             : __real_vsnprintf(to, room, format, arguments);
    if (length >= 0) oriel_libc_writes(call, to, (size_t)length < room ? (size_t)length + 1 : room);
    return length;
}

typedef int stream_scanner(FILE *stream, const char *format, va_list arguments);
typedef int string_scanner(const char *text, const char *format, va_list arguments);

static int scan_stream(struct oriel_libc_call call, stream_scanner *scanner, FILE *stream,
                       const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int assigned = scanner(stream, format, copy);
    va_end(copy);
    oriel_libc_check_scanf(call, format, arguments, assigned);
    return assigned;
}

static int scan_string(struct oriel_libc_call call, string_scanner *scanner, const char *text,
                       const char *format, va_list arguments) {
    oriel_libc_reads_string(call, text);
    va_list copy;
    va_copy(copy, arguments);
    int assigned = scanner(text, format, copy);
    va_end(copy);
    oriel_libc_check_scanf(call, format, arguments, assigned);
    return assigned;
}

#define UNPACK(...) __VA_ARGS__

/* Wraps a routine and its version with a va_list. `parameters` end with the format. */
#define FORMATTED(prefix, routine, suffix, parameters, function, ...)                              \
    int __wrap_##prefix##routine##suffix(UNPACK parameters, ...) {                                 \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int result = function(ORIEL_LIBC_CALL(#routine), __VA_ARGS__, format, arguments);          \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }                                                                                              \
    int __wrap_##prefix##v##routine##suffix(UNPACK parameters, va_list arguments) {                \
        return function(ORIEL_LIBC_CALL("v" #routine), __VA_ARGS__, format, arguments);            \
    }

// clang-format off
FORMATTED(, printf, , (const char *format), print_to_stream, NULL, stdout)
FORMATTED(, fprintf, , (FILE *stream, const char *format), print_to_stream, NULL, stream)
FORMATTED(, sprintf, , (char *to, const char *format), print_to_string, NULL, to)
FORMATTED(, snprintf, , (char *to, size_t room, const char *format), print_at_most, NULL, to, room)

FORMATTED(__, printf, _chk, (int level, const char *format),
          print_to_stream, FORTIFIED(level, 0), stdout)
FORMATTED(__, fprintf, _chk, (FILE *stream, int level, const char *format),
          print_to_stream, FORTIFIED(level, 0), stream)
FORMATTED(__, sprintf, _chk, (char *to, int level, size_t capacity, const char *format),
          print_to_string, FORTIFIED(level, capacity), to)
FORMATTED(__, snprintf, _chk, (char *to, size_t room, int level, size_t capacity, const char *format),
          print_at_most, FORTIFIED(level, capacity), to, room)

#define SCANF_FAMILY(prefix)                                                                       \
    ORIEL_TWIN stream_scanner __real_##prefix##vfscanf;                                            \
    ORIEL_TWIN string_scanner __real_##prefix##vsscanf;                                            \
    FORMATTED(prefix, scanf, , (const char *format),                                               \
              scan_stream, __real_##prefix##vfscanf, stdin)                                        \
    FORMATTED(prefix, fscanf, , (FILE *stream, const char *format),                                \
              scan_stream, __real_##prefix##vfscanf, stream)                                       \
    FORMATTED(prefix, sscanf, , (const char *text, const char *format),                            \
              scan_string, __real_##prefix##vsscanf, text)

SCANF_FAMILY()
SCANF_FAMILY(__isoc99_)
SCANF_FAMILY(__isoc23_)
// clang-format on

int __wrap_puts(const char *text) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("puts"), text);
    return __real_puts(text);
}

int __wrap_fputs(const char *text, FILE *stream) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("fputs"), text);
    return __real_fputs(text, stream);
}

static char *check_line(struct oriel_libc_call call, char *line) {
    if (line) oriel_libc_writes(call, line, __real_strlen(line) + 1);
    return line;
}

char *__wrap_fgets(char *to, int room, FILE *stream) {
    return check_line(ORIEL_LIBC_CALL("fgets"), __real_fgets(to, room, stream));
}

char *__wrap___fgets_chk(char *to, size_t capacity, int room, FILE *stream) {
    return check_line(ORIEL_LIBC_CALL("fgets"), __real___fgets_chk(to, capacity, room, stream));
}

size_t __wrap_fwrite(const void *from, size_t size, size_t count, FILE *stream) {
    oriel_libc_reads(ORIEL_LIBC_CALL("fwrite"), from, size * count);
    return __real_fwrite(from, size, count, stream);
}

size_t __wrap_fread(void *to, size_t size, size_t count, FILE *stream) {
    size_t done = __real_fread(to, size, count, stream);
    oriel_libc_writes(ORIEL_LIBC_CALL("fread"), to, size * done);
    return done;
}

size_t __wrap___fread_chk(void *to, size_t capacity, size_t size, size_t count, FILE *stream) {
    size_t done = __real___fread_chk(to, capacity, size, count, stream);
    oriel_libc_writes(ORIEL_LIBC_CALL("fread"), to, size * done);
    return done;
}

ssize_t __wrap_write(int file, const void *from, size_t bytes) {
    oriel_libc_reads(ORIEL_LIBC_CALL("write"), from, bytes);
    return __real_write(file, from, bytes);
}

ssize_t __wrap_read(int file, void *to, size_t bytes) {
    ssize_t done = __real_read(file, to, bytes);
    if (done > 0) oriel_libc_writes(ORIEL_LIBC_CALL("read"), to, (size_t)done);
    return done;
}

ssize_t __wrap___read_chk(int file, void *to, size_t bytes, size_t capacity) {
    ssize_t done = __real___read_chk(file, to, bytes, capacity);
    if (done > 0) oriel_libc_writes(ORIEL_LIBC_CALL("read"), to, (size_t)done);
    return done;
}
