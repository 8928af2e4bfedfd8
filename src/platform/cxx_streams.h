/* C++'s file streams have buffers of their own, and the language keeps no list of them. This knows
 * those of a shared libstdc++, on glibc. Elsewhere it does nothing. */
#ifndef ORIEL_PLATFORM_CXX_STREAMS_H
#define ORIEL_PLATFORM_CXX_STREAMS_H

/* Notes the streams that the code loaded by now makes from here on. For one thread at a time. */
void oriel_platform_watch_cxx_streams(void);

/* Only for a process that is about to be ended: a stream's position is wrong afterwards. Any thread
 * may call it, while others write. */
void oriel_platform_flush_cxx_streams(void);

#endif
