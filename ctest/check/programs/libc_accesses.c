/* With a routine's name: PE 1 passes it a string that PE 0 has put with no synchronization. With no
 * argument: every routine runs beside puts to the bytes that it must not touch. */
#include "expect.h"

#include <shmem.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static struct { char text[8], next[8]; } shared = {"12 45", ""};
static const char *wanted;

static bool runs(const char *routine) { return !wanted || !strcmp(wanted, routine); }

static void print_list(FILE *to, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    EXPECT_EQ(vfprintf(to, format, arguments), 5);
    va_end(arguments);
}

static void read_text(FILE *file, const char *text) {
    char copy[64] = "";
    int number = 0;
    if (runs("printf")) EXPECT_EQ(printf("%Lg %*ld %g%% %s\n", 1.0L, 2, 3L, 4.0, text), 14);
    if (runs("puts")) EXPECT_EQ(puts(text) >= 0, 1);
    if (runs("fprintf")) EXPECT_EQ(fprintf(file, "<%.*s>", 2, text), 4);
    if (runs("vfprintf")) print_list(file, "%s", text);
    if (runs("snprintf")) EXPECT_EQ(snprintf(copy, sizeof copy, "%s", text), 5);
    if (runs("fwrite")) EXPECT_EQ(fwrite(text, 2, 4, file), 4);
    if (runs("write")) EXPECT_EQ(write(fileno(file), text, 8), 8);
    if (runs("sscanf")) EXPECT_EQ(sscanf(text, "%*d %d", &number) + number, 46);
    // NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): it is under test
    if (runs("strcat")) EXPECT_EQ(strcat(copy, text) == copy, 1);
    if (runs("strncmp")) EXPECT_EQ(strncmp(text, "12 45", 100), 0);
    if (runs("strcasecmp")) EXPECT_EQ(strcasecmp(text, "12 45"), 0);
    if (runs("strnlen")) EXPECT_EQ(strnlen(text, 16), 5);
    if (runs("memchr")) EXPECT_EQ((const char *)memchr(text, '4', 16) - text, 3);
    if (runs("strstr")) EXPECT_EQ(strstr(text, "45") - text, 3);
    if (runs("strcspn")) EXPECT_EQ(strcspn(text, " "), 2);
    if (runs("strtol")) EXPECT_EQ(strtol(text, NULL, 10), 12);
}

static void write_text(FILE *file, char *text) {
    fputs("1234567\n1234567\n1234567\n", file);
    rewind(file);
    if (runs("fgets")) EXPECT_EQ(fgets(text, 8, file) == text, 1);
    if (runs("fread")) EXPECT_EQ(fread(text, 1, 8, file), 8);
    if (runs("fscanf")) EXPECT_EQ(fscanf(file, " %*c%3s", text), 1);
    if (runs("sprintf")) EXPECT_EQ(sprintf(text, "1234567"), 7);
}

int main(int argc, char **argv) {
    wanted = argc > 1 ? argv[1] : NULL;
    shmem_init();
    if (shmem_my_pe() == 0) {
        shmem_putmem(wanted ? shared.text : shared.next, "12", 2, 1);
    } else {
        FILE *input = tmpfile(), *output = tmpfile();
        read_text(output, shared.text);
        write_text(input, shared.text);
    }
    shmem_finalize();
    return 0;
}
