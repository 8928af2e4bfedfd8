target_sources(oriel_objects PRIVATE
    abort.c heap_size.c info.c job_setup.c lifecycle.c limit_signals.c network_setup.c profiling.c
    segment_setup.c services.c startup.c)
target_compile_definitions(oriel_objects PRIVATE
    ORIEL_PROFILER="liboriel_profile.so.${PROJECT_VERSION_MAJOR}")
