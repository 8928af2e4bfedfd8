target_sources(oriel_objects PRIVATE
    abort.c endless_polls.c exited_pes.c global_exit.c heap_size.c host_status.c info.c job_setup.c lifecycle.c
    limit_signals.c network_setup.c pe_status.c process_exit.c profiling.c remote_status.c
    rma_probe.c running_threads.c segment_setup.c services.c startup.c)
target_compile_definitions(oriel_objects PRIVATE
    ORIEL_PROFILER="liboriel_profile.so.${PROJECT_VERSION_MAJOR}")
target_sources(oriel_objects PRIVATE timeout.c)
