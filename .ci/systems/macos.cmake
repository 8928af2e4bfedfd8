# macOS on Apple's processors. Nothing that this builds can run here.
include("${CMAKE_CURRENT_LIST_DIR}/common.cmake")
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22.0.0) # macOS 13
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(zig_target aarch64-macos.13.0)
set(mpi "${work}/mpi/macos")
include("${CMAKE_CURRENT_LIST_DIR}/zig.cmake")

set(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-14 CACHE FILEPATH "")
set(MPI_C_LIB_NAMES mpi pmpi CACHE STRING "")
set(MPI_mpi_LIBRARY "${mpi}/lib/libmpi.tbd" CACHE FILEPATH "")
set(MPI_pmpi_LIBRARY "${mpi}/lib/libpmpi.tbd" CACHE FILEPATH "")

# Zig has only libSystem. Apple's linkers take a library as a list of its symbols.
function(write_library_stub variable path)
    list(JOIN ARGN ", " symbols)
    cmake_path(GET path STEM name)
    file(CONFIGURE OUTPUT "${work}/zig/${name}.tbd" @ONLY CONTENT [[--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '@path@'
exports:
  - targets: [ arm64-macos ]
    symbols: [ @symbols@ ]
...
]])
    set(${variable} "${work}/zig/${name}.tbd" CACHE FILEPATH "")
endfunction()

write_library_stub(Iconv_LIBRARY /usr/lib/libiconv.2.dylib _iconv _iconv_open _iconv_close)
set(Iconv_INCLUDE_DIR "${mpi}/include" CACHE PATH "") # Zig finds the header by itself
write_library_stub(ORIEL_BOOST_CONTEXT /opt/homebrew/lib/libboost_context.dylib _jump_fcontext _make_fcontext)
