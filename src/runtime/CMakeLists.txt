target_sources(oriel_objects PRIVATE
    lifecycle.c profiling.c services.c
    ending/abort.c ending/exited_pes.c ending/global_exit.c
    ending/host_status.c ending/pe_status.c ending/process_exit.c ending/remote_status.c
    ending/running_threads.c ending/timeout.c
    ending/host_tree.c ending/status_messages.c ending/summary.c
    start/heap_size.c start/info.c start/job_setup.c start/limit_signals.c start/network_setup.c
    start/rma_probe.c start/segment_setup.c start/startup.c)
target_compile_definitions(oriel_objects PRIVATE
    ORIEL_PROFILER="liboriel_profile.so.${PROJECT_VERSION_MAJOR}")
