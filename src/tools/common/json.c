#include "tools/common/json.h"

#include <string.h>

/* The length of the UTF-8 sequence that starts with a byte above 127, or 0 if there is none. */
static size_t sequence_length(const unsigned char *bytes) {
    size_t length = bytes[0] < 0xc2 || bytes[0] > 0xf4 ? 0
                    : bytes[0] < 0xe0                  ? 2
                    : bytes[0] < 0xf0                  ? 3
                                                       : 4;
    unsigned least = bytes[0] == 0xe0 ? 0xa0 : bytes[0] == 0xf0 ? 0x90 : 0x80;
    unsigned most = bytes[0] == 0xed ? 0x9f : bytes[0] == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (bytes[i] < least || bytes[i] > most) return 0;
    return length;
}

void oriel_json_string(FILE *to, const char *text) {
    fputc('"', to);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (*at == '\n')
            fputs("\\n", to);
        else if (!length || *at < ' ' || strchr("\"\\<>&", *at))
            fprintf(to, "\\u%04x", length ? *at : 0xfffd);
        else
            fwrite(at, 1, length, to);
        at += length ? length : 1;
    }
    fputc('"', to);
}
