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

static int print_to_stream(struct oriel_libc_call call, FILE *stream, const char *format,
                           va_list arguments) {
    oriel_libc_check_printf(call, format, arguments);
    return __real_vfprintf(stream, format, arguments);
}

static int print_to_string(struct oriel_libc_call call, char *to, size_t room, const char *format,
                           va_list arguments) {
    oriel_libc_check_printf(call, format, arguments);
    int length = room == SIZE_MAX ? __real_vsprintf(to, format, arguments)
                                  : __real_vsnprintf(to, room, format, arguments);
    if (length >= 0) oriel_libc_writes(call, to, (size_t)length < room ? (size_t)length + 1 : room);
    return length;
}

/* From `text`, unless that is NULL. */
static int scan(struct oriel_libc_call call, FILE *stream, const char *text, const char *format,
                va_list arguments) {
    if (text) oriel_libc_reads_string(call, text);
    va_list copy;
    va_copy(copy, arguments);
    int assigned = text ? vsscanf(text, format, copy) : vfscanf(stream, format, copy);
    va_end(copy);
    oriel_libc_check_scanf(call, format, arguments, assigned);
    return assigned;
}

#define VARIADIC(routine, parameters, function, ...)                                               \
    int __wrap_##routine parameters {                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        int result = function(ORIEL_LIBC_CALL(#routine), __VA_ARGS__, format, arguments);          \
        va_end(arguments);                                                                         \
        return result;                                                                             \
    }

// clang-format off
VARIADIC(printf, (const char *format, ...), print_to_stream, stdout)
VARIADIC(fprintf, (FILE *stream, const char *format, ...), print_to_stream, stream)
VARIADIC(sprintf, (char *to, const char *format, ...), print_to_string, to, SIZE_MAX)
VARIADIC(snprintf, (char *to, size_t room, const char *format, ...), print_to_string, to, room)
VARIADIC(scanf, (const char *format, ...), scan, stdin, NULL)
VARIADIC(fscanf, (FILE *stream, const char *format, ...), scan, stream, NULL)
VARIADIC(sscanf, (const char *text, const char *format, ...), scan, NULL, text)

/* glibc's headers rename these. */
#define RENAMED(prefix, routine) \
    __typeof__(__wrap_##routine) __wrap_##prefix##routine __attribute__((alias("__wrap_" #routine)))
RENAMED(__isoc99_, scanf);
RENAMED(__isoc99_, fscanf);
RENAMED(__isoc99_, sscanf);
RENAMED(__isoc23_, scanf);
RENAMED(__isoc23_, fscanf);
RENAMED(__isoc23_, sscanf);
// clang-format on

int __wrap_vprintf(const char *format, va_list arguments) {
    return print_to_stream(ORIEL_LIBC_CALL("vprintf"), stdout, format, arguments);
}

int __wrap_vfprintf(FILE *stream, const char *format, va_list arguments) {
    return print_to_stream(ORIEL_LIBC_CALL("vfprintf"), stream, format, arguments);
}

int __wrap_vsprintf(char *to, const char *format, va_list arguments) {
    return print_to_string(ORIEL_LIBC_CALL("vsprintf"), to, SIZE_MAX, format, arguments);
}

int __wrap_vsnprintf(char *to, size_t room, const char *format, va_list arguments) {
    return print_to_string(ORIEL_LIBC_CALL("vsnprintf"), to, room, format, arguments);
}

int __wrap_puts(const char *text) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("puts"), text);
    return __real_puts(text);
}

int __wrap_fputs(const char *text, FILE *stream) {
    oriel_libc_reads_string(ORIEL_LIBC_CALL("fputs"), text);
    return __real_fputs(text, stream);
}

char *__wrap_fgets(char *to, int room, FILE *stream) {
    char *line = __real_fgets(to, room, stream);
    if (line) oriel_libc_writes(ORIEL_LIBC_CALL("fgets"), to, __real_strlen(to) + 1);
    return line;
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

ssize_t __wrap_write(int file, const void *from, size_t bytes) {
    oriel_libc_reads(ORIEL_LIBC_CALL("write"), from, bytes);
    return __real_write(file, from, bytes);
}

ssize_t __wrap_read(int file, void *to, size_t bytes) {
    ssize_t done = __real_read(file, to, bytes);
    if (done > 0) oriel_libc_writes(ORIEL_LIBC_CALL("read"), to, (size_t)done);
    return done;
}
