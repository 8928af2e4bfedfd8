target_sources(oriel_objects PRIVATE
    arguments.c atomics.c collectives.c contexts.c generated/atomics.c generated/collectives.c
    generated/contexts.c generated/extra_types.c generated/memory.c generated/ordering.c generated/reductions.c
    generated/rma.c generated/setup.c generated/signals.c generated/teams.c generated/waits.c
    extensions.c handles.c heap.c messages.c queries.c rma.c synchronization.c teams.c)
target_sources(oriel_objects PRIVATE fortran_support.c generated/fortran_support.c)

# GCC's generic tuning clears each call's description with `rep stos`, which takes longer than the
# rest of a barrier. Tuning picks among the same instructions, so the library runs on any x86-64.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND NOT CMAKE_C_FLAGS MATCHES "-m(arch|tune)=")
    check_c_compiler_flag(-mtune=skylake ORIEL_HAVE_SKYLAKE_TUNING)
    if(ORIEL_HAVE_SKYLAKE_TUNING)
        set(ORIEL_TUNING -mtune=skylake)
    endif()
endif()

# A fast path that happens to straddle two cache lines takes a tenth longer.
list(APPEND ORIEL_TUNING -falign-functions=64)
target_compile_options(oriel_objects PRIVATE ${ORIEL_TUNING})
set(ORIEL_TUNING ${ORIEL_TUNING} PARENT_SCOPE) # the checker sees every call too
