# Builds with conda-forge's GCC in the prefix `gcc`. Programs run on the C library that it brings.
set(glibc "${gcc}/x86_64-conda-linux-gnu/sysroot/lib64")
set(flags "-Wl,--dynamic-linker=${glibc}/ld-linux-x86-64.so.2,--disable-new-dtags"
    "-Wl,-rpath,${glibc}:${gcc}/lib,--allow-shlib-undefined")
write_command(CMAKE_C_COMPILER "${gcc}-commands/gcc" "${gcc}/bin/x86_64-conda-linux-gnu-gcc" ${flags})
write_command(CMAKE_CXX_COMPILER "${gcc}-commands/g++" "${gcc}/bin/x86_64-conda-linux-gnu-g++" ${flags})
set(CMAKE_C_COMPILER_LAUNCHER ccache)

# The libraries that the prefix lacks are Debian's.
set(CMAKE_PREFIX_PATH "${gcc}")
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(CMAKE_C_FLAGS_INIT "-idirafter /usr/include")
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include")
