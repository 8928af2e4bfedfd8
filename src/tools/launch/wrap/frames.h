/* How a PE's wrapper speaks to oshrun's: in frames on the launcher's standard error, which is the
 * one route that every launcher has between hosts. It is always a pipe, so a PE can tell when the
 * launcher has taken a frame whole.
 *
 * A frame is the mark, "PE STREAM BYTES:", those bytes, and a newline for launchers that wait for
 * one. Frames of streams 1 and 2 carry output. Those of stream 0 carry one notice. */
#ifndef ORIEL_TOOLS_LAUNCH_WRAP_FRAMES_H
#define ORIEL_TOOLS_LAUNCH_WRAP_FRAMES_H

#include <stdbool.h>
#include <stddef.h>

#define FRAME_MARK "\036oriel-frame "

/* Open MPI reads 4 KiB at a time, which must hold a frame of each stream. */
enum { FRAME_TEXT_BYTES = 2000 };

/* PE 0 asks for the next block of input, will read no more, or has called Oriel's shmem_init. */
enum notice { INPUT_MORE = '+', INPUT_DONE = '.', ORIEL_STARTED = '!' };

/* Open MPI 5 drops a longer block on its way to another host. */
enum { INPUT_BLOCK_BYTES = 4096 };

/* Both return false if the launcher has gone. */
bool send_frame(int pe, int stream, const char *text, size_t bytes);
bool send_notice(enum notice notice);

/* Waits until the launcher has read all that was sent. */
void await_launcher(void);

#endif
