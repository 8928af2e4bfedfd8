target_sources(oriel_objects PRIVATE
    arguments.c chaos.c check.c collectives.c guarded_heap.c lines.c locks.c objects.c
    private_contexts.c report.c signature.c threads.c
    deadlock/deadlock.c deadlock/describe.c deadlock/wait_graph.c
    races/actors.c races/buffers.c races/calls.c races/collectives.c races/pending.c
    races/explain.c races/garbage.c races/history.c races/judge.c races/local.c races/modules.c
    races/mpi_sync.c races/order.c races/queries.c races/races.c races/shadow.c)

target_sources(oriel_objects PRIVATE
    deadlock/polling.c deadlock/remote_graph.c deadlock/shared_graph.c
    memory/frames.c memory/malloc_blocks.c memory/private_buffers.c memory/unfinished.c
    memory/load_use.c memory/unwritten.c whereabouts.c)

# Reports.
target_sources(oriel_objects PRIVATE
    call_stack.c crash.c finding.c line_table.c lock_order.c sarif.c suppressions.c text.c
    unchecked.c verdict.c)

target_sources(oriel_objects PRIVATE portability.c)

# What `oshcc --check` links. It is static, since a program calls it for every load and store.
add_library(oriel_check STATIC instrument/accesses.c instrument/atomics.c instrument/libc.c)
oriel_compile_as_library(oriel_check)
target_sources(oriel_check PRIVATE instrument/formats.c instrument/stdio.c instrument/strings.c)
target_sources(oriel_check PRIVATE instrument/cxx_threads.c instrument/openmp.c instrument/pthreads.c)
target_compile_options(oriel_check PRIVATE -O2 -falign-functions=64)
if(ORIEL_SANITIZE)
    target_compile_options(oriel_check PRIVATE -fno-sanitize=all)
endif()
set_target_properties(oriel_check PROPERTIES ARCHIVE_OUTPUT_DIRECTORY "$<1:${ORIEL_BUILD_LIBDIR}>")
add_dependencies(oriel_runtime oriel_check)
install(TARGETS oriel_check)
