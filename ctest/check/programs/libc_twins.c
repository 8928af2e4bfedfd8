/* PE 1 gives each routine a text of its own that PE 0 has put. Only with an argument does a barrier
 * come between. Which twin of a routine is called depends on the standard and on FORTIFY. */
#ifdef FORTIFY
#undef _FORTIFY_SOURCE
#define _FORTIFY_SOURCE 2
#endif

#include "expect.h"

#include <inttypes.h>
#include <shmem.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BINARY_101
#define BINARY_101 0 /* what "0b101" is read as: only C23 knows the prefix */
#endif

enum { TEXTS = 40, BYTES = 32 };

static char texts[TEXTS][BYTES];
/* The compiler calls a fortified twin only if it cannot tell that the bytes fit. */
static volatile size_t three = 3;
static const char *volatile word = "34";

static void read_numbers(void) {
    EXPECT_EQ(strtol(texts[0], NULL, 10), 12);    // races
    EXPECT_EQ(strtoll(texts[1], NULL, 10), 12);   // races
    EXPECT_EQ(strtoul(texts[2], NULL, 10), 12);   // races
    EXPECT_EQ(strtoull(texts[3], NULL, 10), 12);  // races
    EXPECT_EQ(strtoimax(texts[4], NULL, 10), 12); // races
    EXPECT_EQ(strtoumax(texts[5], NULL, 10), 12); // races
    EXPECT_EQ(strtof(texts[6], NULL) == 12, 1);   // races
    EXPECT_EQ(strtold(texts[7], NULL) == 12, 1);  // races
    EXPECT_EQ(atoi(texts[8]), 12);                // races
    EXPECT_EQ(atoll(texts[9]), 12);               // races
    EXPECT_EQ(strtol("0b101", NULL, 0), BINARY_101);
}

static void with_lists(FILE *file, const char *format, ...) {
    va_list list;
    va_start(list, format);
    if (!strcmp(format, "%2s"))
        EXPECT_EQ(vsscanf("12", format, list), 1); // races
    else if (!strcmp(format, "%2c"))
        EXPECT_EQ(vfscanf(file, format, list), 1); // races
    else if (!strcmp(format, "%s"))
        EXPECT_EQ(vfprintf(file, format, list), 2); // races
    else
        EXPECT_EQ(vsnprintf(texts[10], three, format, list), 2); // races
    va_end(list);
}

static void use_formats(FILE *input, FILE *output) {
    int number = -1;
    EXPECT_EQ(sscanf(texts[11], "%d", &number), 1);         // races
    EXPECT_EQ(fscanf(input, "%2s", texts[12]), 1);          // races
    EXPECT_EQ(printf("<%s>\n", texts[13]), 5);              // races
    EXPECT_EQ(fprintf(output, "<%s>", texts[14]), 4);       // races
    EXPECT_EQ(sprintf(texts[15], "<%s>", word), 4);         // races
    EXPECT_EQ(snprintf(texts[16], three, "%d", number), 2); // races
    with_lists(NULL, "%2s", texts[17]);
    with_lists(input, "%2c", texts[18]);
    with_lists(output, "%s", texts[19]);
    with_lists(NULL, "%d", number);
    EXPECT_EQ(sscanf("0b101", "%i", &number), 1);
    EXPECT_EQ(number, BINARY_101);
#if BINARY_101
    EXPECT_EQ(fprintf(output, "%b %w64d %s", 2, (int64_t)1, texts[29]), 7); // c23
#endif
}

// NOLINTBEGIN(clang-analyzer-security.insecureAPI.strcpy): they are under test
static void copy(FILE *input) {
    memcpy(texts[20], word, three);                     // races
    memmove(texts[21], word, three);                    // races
    memset(texts[22], 0, three);                        // races
    strcpy(texts[23], word);                            // races
    EXPECT_EQ(stpcpy(texts[24], word) - texts[24], 2);  // races
    strncpy(texts[25], word, three);                    // races
    strcat(texts[26], word);                            // races
    strncat(texts[27], word, three);                    // races
    EXPECT_EQ(!fgets(texts[30], (int)three, input), 0); // races
    EXPECT_EQ(fread(texts[31], 1, three, input), 3);    // races
    EXPECT_EQ(lseek(fileno(input), 0, SEEK_SET), 0);
    EXPECT_EQ(read(fileno(input), texts[32], three), 3);         // races
    EXPECT_EQ(__builtin_memcmp(texts[33], word, three) == 0, 0); // races
#ifndef FORTIFY
    memcpy(texts[28], texts[TEXTS - 1] + 3, 24); // constant
#endif
}
// NOLINTEND(clang-analyzer-security.insecureAPI.strcpy)

int main(int argc, char **argv) {
    (void)argv;
    shmem_init();
    for (int i = 0; i < TEXTS; i++) strcpy(texts[i], "12"); // NOLINT
    shmem_barrier_all();
    for (int i = 0; shmem_my_pe() == 0 && i < TEXTS; i++) shmem_putmem(texts[i], "12", 2, 1);
    if (argc > 1) shmem_barrier_all();
    if (shmem_my_pe() == 1) {
        FILE *input = tmpfile(), *output = tmpfile();
        fputs("12345678901234567890", input);
        rewind(input);
        read_numbers();
        use_formats(input, output);
        copy(input);
    }
    shmem_finalize();
    return 0;
}
