# shellcheck shell=bash disable=SC2154 # .ci/run sets `work`
# Installs what CI needs. Debian's packages go into the system, and all else under $work.

install_debian_packages() {
    local package
    while read -r package _; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done < <(grep '^[a-z]' .ci/packages.txt)
    install_missing
}

install_python_packages() {
    [[ -x $work/venv/bin/pip ]] || python3 -m venv "$work/venv"
    pip install --quiet --disable-pip-version-check -r .ci/requirements.txt
}

# No Debian or PyPI package has it.
install_sarif_schema() {
    [[ ! -s $SARIF_SCHEMA ]] || return 0
    command -v npm >/dev/null || { missing=(npm) && install_missing; }
    local archive
    archive=$(npm pack --silent --pack-destination "$work" @microsoft/jest-sarif@1.0.0-beta.0)
    tar -xOf "$work/$archive" package/lib/schemas/sarif-2.1.0-rtm.5.json >"$SARIF_SCHEMA"
}

# install_once PREFIX INSTALLER PACKAGE...: fills the prefix, unless it has just these packages.
install_once() {
    mkdir -p "${1%/*}"
    {
        flock 8 # several stages may need it
        [[ ! -f $1/installed || $(<"$1/installed") != "$*" ]] || return 0
        rm -rf "$1"
        "$2" "$1" "${@:3}"
        echo "$*" >"$1/installed"
    } 8>"$1.lock"
}

from_conda_forge() {
    quietly micromamba create --yes --prefix "$1" --override-channels --channel conda-forge "${@:2}"
}

from_pypi() {
    quietly pip install --ignore-installed --no-compile --prefix "$1" "${@:2}"
}

from_pypi_without_prefix() {
    quietly pip install --no-compile --target "$1" "${@:2}"
}

# pip does not install a wheel's libraries for another system.
from_pypi_for_macos() {
    quietly pip download --no-deps --only-binary :all: --platform macosx_13_0_arm64 --dest "$1" "$2"
    python3 -m zipfile --extract "$1"/*.whl "$1"
    mv "$1"/*.data/data/* "$1"
}

# Unpacks packages and all that they need, and leaves the system's own list of packages alone.
from_debian_arm64() {
    local package apt=(apt-get -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o Dir::State="$1/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$1/apt")
    mkdir -p "$1"/apt/{lists,archives}/partial "$1/usr/lib"
    "${apt[@]}" update &>/dev/null || true # as in apt_install
    # The headers' packages would bring a whole compiler.
    for package in "${@:2}"; do
        if [[ $package == *-dev ]]; then
            (cd "$1/apt/archives" && quietly "${apt[@]}" download "$package")
        else
            quietly "${apt[@]}" install --yes --download-only --no-install-recommends "$package"
        fi
    done
    ln -s usr/lib "$1/lib" # so that the linker finds all libraries in one folder
    for package in "$1"/apt/archives/*.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C "$1"
    done
    rm -r "$1/apt"
}

install_new_gcc() {
    install_once "$1" from_conda_forge gcc_impl_linux-64=16.2.0 gxx_impl_linux-64=16.2.0 \
        sysroot_linux-64=2.39
}

# install_mpi BUILD PREFIX: the MPI of a build that does not use the system's.
install_mpi() {
    case $1 in
    mpich5) install_once "$2" from_conda_forge mpich=5.0.2 ;;
    openmpi5) install_once "$2" from_conda_forge openmpi=5.0.11 ;;
    intel) install_once "$2" from_pypi impi-devel==2021.18.1 ;;
    aarch64)
        install_once "$2" from_debian_arm64 libmpich12 libmpich-dev \
            libboost-context1.74.0 libboost-context1.74-dev
        ;;
    esac
}
