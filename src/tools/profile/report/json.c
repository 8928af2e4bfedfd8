#include "tools/profile/report/json.h"

#include <stdlib.h>
#include <string.h>

void json_string(FILE *to, const char *text) {
    fputc('"', to);
    while (*text) {
        wchar_t character;
        int length = mbtowc(&character, text, MB_CUR_MAX);
        if (length < 1 || character > 0x10FFFF) {
            character = 0xFFFD;
            length = 1;
        }
        if (character < ' ' || character == 0xFFFD || (length == 1 && strchr("\"\\<>&", *text)))
            fprintf(to, "\\u%04x", (unsigned)character);
        else
            fwrite(text, 1, (size_t)length, to);
        text += length;
    }
    fputc('"', to);
}
