target_sources(oriel_objects PRIVATE context.c fast_path.c management.c route.c short_path.c streaming.c window_allocator.c)
