target_sources(oriel_objects PRIVATE
    active_set.c allocator.c census.c collectives.c conditions.c errors.c generated/combine.c
    handles.c heap.c hooks.c host_memory.c info.c job.c lifecycle.c lock.c mapping.c memory.c
    message_collectives.c parse.c pe_set.c profiling.c progress.c services.c settings.c slots.c
    startup.c team.c wait.c)
target_compile_definitions(oriel_objects PRIVATE
    ORIEL_PROFILER="liboriel_profile.so.${PROJECT_VERSION_MAJOR}")

# Reductions are vectorized, and choose their instructions at load time where the system can.
# Clang warns of the loops that it cannot vectorize, such as those over long double.
target_compile_options(oriel_objects PRIVATE -fopenmp-simd $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
include(CheckCSourceCompiles)
check_c_source_compiles([[
    __attribute__((target_clones("avx2", "default"))) static int f(void) { return 0; }
    int (*pointer)(void) = f;
    int main(void) { return pointer(); }]] ORIEL_HAVE_TARGET_CLONES)
# A sanitizer's runtime is not ready when the loader chooses.
if(ORIEL_HAVE_TARGET_CLONES AND NOT ORIEL_SANITIZE)
    target_compile_definitions(oriel_objects PRIVATE ORIEL_HAVE_TARGET_CLONES)
endif()
