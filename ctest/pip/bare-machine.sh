#!/bin/sh
# bare-machine.sh FOLDER COMMAND...: runs the command as a user without root, whose home is FOLDER
# under the name "/mnt/a student". The machine seems to have a compiler, git and Python, but no MPI,
# no CMake, and none of Oriel's optional libraries. With KEEP_MPI set, it keeps its MPIs. With
# HIDE_FORTRAN set, it has no gfortran.
# shellcheck disable=SC2016 # the inner shell expands these
exec "$(dirname -- "$0")/../install/overlay.sh" sh -ec '
    cd /usr
    rm -rf bin/cmake bin/ninja include/elfutils include/capstone include/boost/context \
        lib/*/libdw[.-]* lib/*/libelf[.-]* lib/*/libcapstone* lib/*/libboost_context*
    [ "$KEEP_MPI" ] || rm -f bin/mpi* bin/osh* bin/hydra* lib/*/libmpi*.so* lib/*/libucp*
    [ -z "$HIDE_FORTRAN" ] || rm -f bin/*gfortran*
    export HOME="/mnt/a student" PATH=/usr/bin:/bin
    mkdir "$HOME"
    mount --bind "$0" "$HOME"
    cd "$HOME"
    exec setpriv --reuid=nobody --regid=nogroup --clear-groups "$@"' "$@"
