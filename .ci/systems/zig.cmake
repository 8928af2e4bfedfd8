# Cross-compiles for `zig_target` with Zig's Clang, against the MPI whose prefix is `mpi`.

set(commands "${work}/zig/${zig_target}")
set(zig_cc "${CMAKE_CURRENT_LIST_DIR}/zig-cc" "${work}/zig")
write_command(CMAKE_C_COMPILER "${commands}/cc" ${zig_cc} cc -target ${zig_target} ${zig_flags})
write_command(CMAKE_CXX_COMPILER "${commands}/c++" ${zig_cc} c++ -target ${zig_target} ${zig_flags})
write_command(CMAKE_AR "${commands}/ar" "${work}/zig/ziglang/zig" ar)
write_command(CMAKE_RANLIB "${commands}/ranlib" "${work}/zig/ziglang/zig" ranlib)

# FindMPI would take this machine's own MPI.
set(MPI_SKIP_COMPILER_WRAPPER ON)
set(MPI_SKIP_GUESSING ON)
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON)
set(MPI_C_HEADER_DIR "${mpi}/include" CACHE PATH "")
set(ORIEL_LAUNCHER "${mpi}/bin/mpiexec" CACHE STRING "")
set(CMAKE_FIND_ROOT_PATH "${mpi}")
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)

# Boost's headers are the same for every system, but the rest of their folder is not.
file(MAKE_DIRECTORY "${work}/zig/include")
file(CREATE_LINK /usr/include/boost "${work}/zig/include/boost" SYMBOLIC)
set(ORIEL_BOOST_INCLUDE_DIR "${work}/zig/include" CACHE PATH "")
