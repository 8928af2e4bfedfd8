target_sources(oriel_objects PRIVATE
    companions.c lifecycle.c
    tools/loader.c tools/port.c tools/services.c
    ending/abort.c ending/exited_pes.c ending/global_exit.c ending/handler_exit.c
    ending/host_status.c ending/host_tree.c ending/last_thread.c ending/pe_status.c
    ending/polling_pes.c ending/process_exit.c ending/remote_status.c ending/standstill.c
    ending/status_messages.c ending/summary.c ending/timeout.c
    start/heap_limits.c start/heap_probe.c start/heap_size.c
    start/info.c start/job_setup.c start/limit_signals.c start/network_setup.c start/other_libraries.c
    start/rma_probe.c start/route_choice.c start/segment_setup.c start/signal_mask.c
    start/start_mark.c start/startup.c start/window_setup.c)
if(APPLE)
    set(tool_suffix .${PROJECT_VERSION_MAJOR}.dylib)
else()
    set(tool_suffix .so.${PROJECT_VERSION_MAJOR})
endif()
target_compile_definitions(oriel_objects PRIVATE
    ORIEL_CHECKER_FILE="liboriel_checker${tool_suffix}" ORIEL_PROFILER_FILE="liboriel_profile${tool_suffix}"
    ORIEL_PYTHON_FILE="liboriel_python${tool_suffix}" ORIEL_SIMULATOR_FILE="liboriel_simulate${tool_suffix}")
set_source_files_properties(start/other_libraries.c TARGET_DIRECTORY oriel_objects PROPERTIES
    COMPILE_DEFINITIONS ORIEL_MPI_NAME="${ORIEL_MPI_NAME}")
