target_sources(oriel_objects PRIVATE
    generated/combine.c hierarchy.c host.c host_memory.c host_pairs.c network.c pacing.c
    select.c two_level.c)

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
