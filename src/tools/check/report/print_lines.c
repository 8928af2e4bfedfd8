/* oriel-lines MODULE OFFSET [MODULE OFFSET...] prints the frames of those return addresses. A PE
 * whose heap is damaged starts it, since libdw cannot work without malloc. */
#include "tools/common/runtime.h"
#include "tools/common/symbols/source_frames.h"

#include <stdio.h>
#include <stdlib.h>

static void say(enum oriel_severity severity, struct oriel_site site, const char *text) {
    (void)severity;
    (void)site;
    fprintf(stderr, "oriel-lines: %s\n", text);
}

int main(int argc, char **argv) {
    oriel_runtime = (struct oriel_services){.say = say, .abort_job = exit};
    size_t number = 0;
    for (int i = 1; i + 1 < argc; i += 2) {
        size_t count;
        const struct oriel_frame *frames =
            oriel_code_frames((struct oriel_code){argv[i], strtoull(argv[i + 1], NULL, 0)}, &count);
        for (const struct oriel_frame *frame = frames; frame < frames + count; frame++)
            if (!frame->is_library) oriel_print_frame(stderr, number++, frame);
        if (frames[count - 1].is_main) break;
    }
    fputc('\n', stderr);
    return 0;
}
