/* POSIX has no preloading, so the profiler records every call without its wrappers. */
#include "tools/profile/preload.h"

void preload_wrappers(bool may_restart) { (void)may_restart; }
