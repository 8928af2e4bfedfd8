oriel_add_tool(oriel_checker
    check.c
    chaos/chaos.c chaos/lock_order.c
    deadlock/deadlock.c deadlock/describe.c deadlock/polling.c deadlock/remote_graph.c
    deadlock/hints.c deadlock/scheduled.c deadlock/shared_graph.c deadlock/wait_graph.c
    memory/foreign_pointers.c
    memory/frames.c memory/guarded_heap.c memory/malloc_blocks.c memory/objects.c
    memory/overruns.c memory/private_buffers.c memory/typed_objects.c
    memory/unfinished.c memory/unwritten.c
    misuse/arguments.c misuse/collectives.c misuse/locks.c misuse/not_symmetric.c
    misuse/portability.c
    misuse/private_contexts.c misuse/signature.c misuse/threads.c
    picture/excerpts.c picture/lanes.c picture/picture.c picture/recording.c picture/remote_trails.c
    picture/trail.c
    races/actors.c races/buffers.c races/calls.c races/collectives.c races/explain.c races/garbage.c
    races/history.c races/judge.c races/local.c races/modules.c races/mpi_sync.c races/order.c
    races/advice.c races/handover.c races/lost_messages.c races/milestones.c races/private_cells.c
    races/pending.c races/queries.c races/races.c races/shadow.c
    report/crash.c report/finding.c report/fortran_names.c report/report.c report/sarif.c report/suppressions.c
    report/suppression_file.c
    report/unchecked.c report/verdict.c report/whereabouts.c
    suspicious/allocation_order.c suspicious/first_calls.c suspicious/fortran_copies.c
    suspicious/lost_updates.c suspicious/source_text.c suspicious/suspicious.c
    suspicious/swapped_buffers.c suspicious/sync_arrays.c suspicious/team_numbers.c
    suspicious/typed_call.c suspicious/wrong_counts.c suspicious/wrong_types.c)
oriel_embed_page(oriel_checker picture/page SCRIPTS words.js layout.js arrows.js lanes.js source.js page.js)
target_compile_options(oriel_checker PRIVATE ${ORIEL_TUNING})

# Where the user's flags lead to another iconv.h than the C library's, as conda's do, link its library.
find_package(Iconv REQUIRED QUIET)
target_link_libraries(oriel_checker PRIVATE Iconv::Iconv)

# Only this file gets MPI's headers. Their folder may hold others too, such as conda's iconv.h.
add_library(oriel_checker_mpi OBJECT ${PROJECT_SOURCE_DIR}/mpi-backend/check/watch.c)
oriel_compile_as_library(oriel_checker_mpi)
target_link_libraries(oriel_checker_mpi PRIVATE MPI::MPI_C)
target_link_libraries(oriel_checker PRIVATE oriel_checker_mpi)

if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC)
    target_sources(oriel_checker PRIVATE memory/linux/allocator_watch.c)
else()
    target_sources(oriel_checker PRIVATE memory/posix/allocator_watch.c)
endif()

if(ORIEL_PLATFORM STREQUAL "linux" AND ORIEL_HAVE_GLIBC AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_sources(oriel_checker PRIVATE deadlock/linux/spin_trace_x86_64.c)
else()
    target_sources(oriel_checker PRIVATE deadlock/posix/spin_trace.c)
endif()

if(Capstone_FOUND)
    # Capstone's headers are kept apart for the same reason as MPI's.
    add_library(oriel_checker_capstone OBJECT memory/capstone/instructions.c memory/capstone/load_use.c)
    oriel_compile_as_library(oriel_checker_capstone)
    target_link_libraries(oriel_checker_capstone PRIVATE Capstone::Capstone)
    target_link_libraries(oriel_checker PRIVATE oriel_checker_capstone)
else()
    target_sources(oriel_checker PRIVATE memory/no_capstone/load_use.c)
endif()

add_executable(oriel-lines report/print_lines.c)
oriel_compile_as_library(oriel-lines)
target_link_libraries(oriel-lines PRIVATE oriel_tools_common)
set_target_properties(oriel-lines PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}/oriel>" INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(oriel_runtime oriel-lines)
install(TARGETS oriel-lines DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")

# What `oshcc --check` links. It is static, since a program calls it for every load and store.
add_library(oriel_check STATIC instrument/accesses.c instrument/atomics.c)
oriel_compile_as_library(oriel_check)
if(ORIEL_HAVE_LINKER_WRAP)
    target_sources(oriel_check PRIVATE instrument/formats.c instrument/libc.c instrument/stdio.c instrument/strings.c)
    target_sources(oriel_check PRIVATE instrument/cxx_threads.c instrument/openmp.c instrument/pthreads.c)
else()
    target_sources(oriel_check PRIVATE instrument/unwrapped_copies.c)
endif()
target_compile_definitions(oriel_checker PRIVATE ORIEL_WRAPS_CALLS=$<BOOL:${ORIEL_HAVE_LINKER_WRAP}>)
target_compile_options(oriel_check PRIVATE -O2 -falign-functions=64)
if(ORIEL_SANITIZE)
    target_compile_options(oriel_check PRIVATE -fno-sanitize=all)
endif()
set_target_properties(oriel_check PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}>")
add_dependencies(oriel_runtime oriel_check)
install(TARGETS oriel_check)
