/* oshrun --tag-output. The launchers' own tags differ, fall in the middle of lines, and make
 * Open MPI 4 drop output. So each PE sends its output in frames, and oshrun makes lines of them.
 *
 * Frames go by the launcher's standard error: that is always a pipe, so a PE can tell when the
 * launcher has taken a frame whole. A frame is the mark, "PE STREAM BYTES:", those bytes, and a
 * newline for launchers that wait for one. */
#ifndef ORIEL_TOOLS_LAUNCH_TAG_TAG_H
#define ORIEL_TOOLS_LAUNCH_TAG_TAG_H

/* Open MPI reads 4 KiB at a time, which must hold a frame of each stream. */
enum { FRAME_MARK = '\036', FRAME_TEXT_BYTES = 2000 };

/* Puts this process's standard output and error into frames from now on. */
void send_output(int pe);

/* Returns only in a child, which is to become the launcher. The parent prints the tagged lines,
 * and ends as the child does. */
void collect_output(void);

#endif
