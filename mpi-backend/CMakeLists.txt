target_sources(oriel_objects PRIVATE
    callers.c capabilities.c completion.c ending.c heap_memory.c launch.c messages.c pings.c rma.c
    runtime.c staging.c targets.c windows.c
    workarounds/finalize_barrier.c workarounds/first_window.c workarounds/library.c
    workarounds/osc.c workarounds/pmi.c workarounds/table.c workarounds/thread_exits.c
    workarounds/workarounds.c)

# Open MPI 4's workaround depends on where its settings file lies, and on whether it has osc/ucx.
get_filename_component(mpi_bin "${MPI_C_COMPILER}" DIRECTORY)
find_program(ORIEL_OMPI_INFO ompi_info HINTS "${mpi_bin}" NO_DEFAULT_PATH)
mark_as_advanced(ORIEL_OMPI_INFO)
set(sysconfdir "/etc/openmpi")
set(has_ucx 0)
if(ORIEL_OMPI_INFO)
  execute_process(COMMAND "${ORIEL_OMPI_INFO}" --path sysconfdir --parsable
                  OUTPUT_VARIABLE paths ERROR_QUIET)
  if(paths MATCHES "path:sysconfdir:([^\n]*)")
    set(sysconfdir "${CMAKE_MATCH_1}")
  endif()
  execute_process(COMMAND "${ORIEL_OMPI_INFO}" --parsable OUTPUT_VARIABLE components ERROR_QUIET)
  if(components MATCHES "mca:osc:ucx:")
    set(has_ucx 1)
  endif()
endif()
target_compile_definitions(oriel_objects PRIVATE ORIEL_OMPI_SYSCONFDIR="${sysconfdir}"
                                                 ORIEL_OMPI_HAS_UCX=${has_ucx})

oriel_add_library(oriel_mpi interpose/fortran.c interpose/interpose.c)
target_link_libraries(oriel_mpi PRIVATE MPI::MPI_C)

set_source_files_properties(launch.c TARGET_DIRECTORY oriel_objects PROPERTIES
    COMPILE_DEFINITIONS ORIEL_MPI_LAUNCHER="${ORIEL_MPI_LAUNCHER}")
