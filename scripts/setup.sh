# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: getting the tools, choosing an MPI, building.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
cores=$(getconf _NPROCESSORS_ONLN)
missing=() optional=() installed=''
from_conda='conda install -c conda-forge c-compiler cxx-compiler make cmake mpich pytest'

say() {
    printf '%s: %s\n' "${0##*/}" "$1" >&2
}

fail() {
    say "$1"
    exit 2
}

have() {
    command -v -- "$1" >/dev/null
}

# need COMMAND PACKAGE...: notes the Debian packages to install if the command is not there.
need() {
    have "$1" || missing+=("${@:2}")
}

# want_library NAME PACKAGE: the same for a library that Oriel can build without.
want_library() {
    [[ $(cc "-print-file-name=lib$1.so" 2>/dev/null) == /* ]] || optional+=("$2")
}

# The command that installs everything on a system where we do not do it ourselves.
advice() {
    if have dnf; then
        echo "sudo dnf install gcc-c++ make cmake mpich-devel python3-pytest && module load mpi"
    elif have zypper; then
        echo "sudo zypper install gcc-c++ make cmake mpich-devel python3-pytest"
    elif have pacman; then
        echo "sudo pacman -S --needed base-devel cmake openmpi python-pytest"
    elif have brew; then
        echo "brew install cmake mpich pytest"
    else
        echo "$from_conda"
    fi
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    (($(id -u) == 0)) || apt=(sudo "${apt[@]}")
    say "installing with apt-get: $*"
    # One dead source fails the update, though the others may have all that we need.
    "${apt[@]}" update >/dev/null </dev/null || true
    "${apt[@]}" install -y --no-install-recommends "$@" >/dev/null </dev/null || return
    installed=yes
    hash -r
}

install_missing() {
    if ((${#missing[@]})); then
        have apt-get || fail "some tools are missing (${missing[*]}). To get them, type:
    $(advice)"
        (($(id -u) == 0)) || have sudo || fail "some tools are missing. To get them, type as root:
    apt-get update && apt-get install ${missing[*]} ${optional[*]}
Without root, load your site's modules, or type:
    $from_conda"
        apt_install "${missing[@]}" "${optional[@]}" ||
            fail "could not install ${missing[*]}. Without root, load your site's modules, or type:
    $from_conda"
    elif ((${#optional[@]})) && have apt-get; then
        # These are not worth a password, which the user of a shared machine may not have.
        { (($(id -u) == 0)) || sudo -n true 2>/dev/null; } && apt_install "${optional[@]}" && return
        say "going on without the optional ${optional[*]}"
    fi
}

# Sets `mpicc` and `build` from the value of --mpi, which is empty for "the MPI that is there".
choose_mpi() {
    local name
    case $1 in
    '') mpicc='' name='' ;;
    [Mm][Pp][Ii][Cc][Hh] | mpicc.mpich) mpicc=mpicc.mpich name=-mpich ;;
    [Oo]pen[Mm][Pp][Ii] | [Oo]pen[-\ ][Mm][Pp][Ii] | OPENMPI | mpicc.openmpi)
        mpicc=mpicc.openmpi name=-openmpi
        ;;
    *)
        mpicc=$(type -P -- "$1/bin/mpicc" || type -P -- "$1/mpicc" || type -P -- "$1") ||
            fail "--mpi is '$1', but it takes mpich, openmpi, an mpicc or its prefix"
        mpicc=$(CDPATH='' cd -- "${mpicc%/*}" && pwd)/${mpicc##*/}
        name=-mpi-$(cksum <<<"$mpicc" | cut -d ' ' -f 1)
        ;;
    esac
    build=${ORIEL_BUILD:-$root/build$name}
    [[ $build == /* ]] || build=$PWD/$build
    unset ORIEL_BUILD # the library would warn of a setting that it does not know
}

# Debian's mpicc comes with the launcher, but its header comes in another package.
mpi_is_whole() {
    have "$1" && MPICH_CC=${CC:-cc} OMPI_CC=${CC:-cc} "$1" -E -x c - <<<'#include <mpi.h>' &>/dev/null
}

need_mpi() {
    local wanted=${mpicc:-mpicc}
    if [[ $wanted == /* || -f $build/oriel-build.ini ]] || mpi_is_whole "$wanted"; then return; fi
    [[ $mpicc ]] || ! have mpicc || wanted=$(realpath -- "$(type -P mpicc)")
    case $wanted in
    *openmpi | */opal_wrapper) missing+=(openmpi-bin libopenmpi-dev) ;;
    *mpich) missing+=(mpich libmpich-dev) ;;
    *)
        # Ubuntu 24.04's MPICH starts N one-process jobs instead of one job.
        if grep -qsi ubuntu /etc/os-release; then
            missing+=(openmpi-bin libopenmpi-dev)
        else
            missing+=(mpich libmpich-dev)
        fi
        ;;
    esac
}

need_build_tools() {
    [[ ${CC:-} ]] || cc -E - <<<'#include <stdio.h>' &>/dev/null || missing+=(gcc libc6-dev)
    need make make
    need cmake cmake
    need_mpi
    want_library boost_context libboost-context-dev
    want_library dw libdw-dev
    want_library capstone libcapstone-dev
    have "${CXX:-c++}" || optional+=(g++)
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    printf '%s\n' "$output" >&2
    fail "this failed: $*"
}

is_built() {
    [[ -e $build/lib/liboriel.so || -e $build/lib/liboriel.dylib ]]
}

# build_oriel TARGET: brings that target up to date in $build.
build_oriel() {
    is_built || say "building Oriel in $build"
    if [[ $mpicc || $installed || ! -x $build/bin/oshrun ]]; then
        quietly cmake -S "$root" -B "$build" ${mpicc:+"-DMPI_C_COMPILER=$mpicc"}
    fi
    quietly cmake --build "$build" --parallel "$cores" --target "$1"
}
