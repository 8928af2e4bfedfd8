/* What the libFuzzer targets share. */
#ifndef ORIEL_TEST_FUZZ_TARGET_H
#define ORIEL_TEST_FUZZ_TARGET_H

#include <assert.h> /* libFuzzer keeps the input only if a failure is a signal */
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The same text as a person might also type it: in capitals, with spaces around it. */
static inline char *retyped(const char *text) {
    char *copy;
    assert(asprintf(&copy, " \t%s \r\n", text) > 0);
    for (char *at = copy; *at; at++) *at = (char)toupper((unsigned char)*at);
    return copy;
}

#endif
