# shellcheck shell=bash disable=SC2154 # .ci/run sets `work`, `root` and `basic_tests`
# The stages for other compilers, C libraries and systems. Each has a toolchain file in .ci/systems.

install_zig() {
    install_once "$work/zig" from_pypi_without_prefix ziglang==0.17.1
}

# install_system STAGE: what that stage's toolchain file names.
install_system() {
    case $1 in
    old_gcc)
        install_once "$work/gcc8" from_conda_forge g{cc,xx}_impl_linux-64=8.5.0 sysroot_linux-64=2.28 elfutils
        install_mpi mpich5 "$work/mpi/mpich5"
        ;;
    abi)
        install_new_gcc "$work/gcc"
        install_mpi mpich5 "$work/mpi/mpich5"
        ;;
    macos)
        install_zig
        install_once "$work/mpi/macos" from_pypi_for_macos mpich==5.0.2
        ;;
    musl)
        install_zig
        install_once "$work/mpi/musl" from_pypi mpich==5.0.2
        # That MPI loads a library of this name.
        .ci/systems/zig-cc "$work/zig" cc -target x86_64-linux-musl -shared .ci/systems/glibc_names.c \
            -o "$work/mpi/musl/lib/ld-linux-x86-64.so.2"
        ;;
    esac
}

# build_system STAGE: without the optimizer, which would take three times as long. It shows all errors.
build_system() {
    install_system "$1"
    quietly cmake -S . -B "$work/$1" -G Ninja --toolchain "$root/.ci/systems/$1.cmake" -DORIEL_WERROR=ON \
        -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG=-O0 -DORIEL_EXAMPLES=OFF
    quietly cmake --build "$work/$1" -- -k 0
}

thread_races=ctest/check/test_races.py::test_threads_have_their_own_clocks

# check_system STAGE [more tests...]
check_system() {
    build_system "$1"
    ORIEL_BUILD=$work/$1 pytest -q --durations=3 "${@:2}" "${basic_tests[@]}" \
        ctest/check/test_check_corpus.py::test_bug_is_found_and_twin_is_clean\[load_before_barrier\] \
        "$thread_races"\[thread_races.cpp-flags1-one_host\]
}

stage_old_gcc() { check_system old_gcc "$thread_races"\[openmp_races.c-flags0-one_host\]; }

# One such binary may meet any MPI, so it must choose its workarounds at run time.
stage_abi() {
    check_system abi ctest/mpi_path/test_workarounds.py::test_the_version_string_decides_and_not_the_header
    readelf --dynamic "$work/abi/lib/liboriel.so" | grep 'NEEDED.*libmpi_abi'
}

# link_examples STAGE: in each of the ways that oshcc has.
link_examples() {
    local oshcc=$work/$1/bin/oshcc option
    for option in -O0 -static-liboriel --check; do
        "$oshcc" "$option" -Werror -c examples/ring.c -o "$work/$1/ring.o"
        "$oshcc" "$option" "$work/$1/ring.o" -o "$work/$1/ring$option"
    done
}

stage_macos() {
    build_system macos
    link_examples macos
    # See zig-cc. Each symbol must be weak, or come from a library.
    llvm-nm-14 -m --undefined-only "$work"/macos/{ring-*,lib/*.dylib} >"$work/macos/undefined"
    awk '/undefined/ && !/ weak |[(]from / { print; found = 1 } END { exit found }' "$work/macos/undefined"
}

stage_musl() {
    export MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=shm # this UCX, which is for glibc, hangs on musl
    build_system musl
    link_examples musl
    ORIEL_BUILD=$work/musl pytest -q --durations=3 "${basic_tests[@]}" ctest/commands/test_oshcc.py::test_a_checked_program_sees_its_loads
}
