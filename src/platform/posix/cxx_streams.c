#include "platform/cxx_streams.h"

void oriel_platform_watch_cxx_streams(void) {}

void oriel_platform_flush_cxx_streams(void) {}
