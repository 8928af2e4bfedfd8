/* oshrun's side of the frames: it stands between the launcher's standard error and the user. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_COLLECT_H
#define ORIEL_TOOLS_LAUNCH_WRAP_COLLECT_H

#include <stdbool.h>

/* Returns only in a child, which is to become the launcher. The parent prints tagged lines, passes
 * on signals and other text, and ends as the child does. It can also feed the launcher its input
 * (input.h), and fail the job if Oriel never started (start_mark.h). */
void collect_frames(bool feeds_input, bool requires_start);

#endif
