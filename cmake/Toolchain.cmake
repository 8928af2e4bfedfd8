# Flags for all of Oriel's own code, and those that its users' programs need too.
include(CheckCCompilerFlag)
include(CheckLanguage)
include(CheckLibraryExists)
include(CheckLinkerFlag)
include(CheckSymbolExists)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# Before 2.34, glibc keeps timers and shared memory in librt.
set(ORIEL_SYSTEM_LIBRARIES m ${CMAKE_DL_LIBS})
check_library_exists(c shm_open "" ORIEL_HAVE_RT_IN_LIBC)
if(NOT ORIEL_HAVE_RT_IN_LIBC)
    list(APPEND ORIEL_SYSTEM_LIBRARIES rt)
endif()

if(APPLE)
    # Apple's linker wants even a weak symbol defined. These are of Fortran's and C++'s runtimes.
    set(ORIEL_WEAK_SYMBOL_FLAGS -Wl,-U,__gfortran_flush_i4 -Wl,-U,___cxa_get_globals)
    add_link_options(${ORIEL_WEAK_SYMBOL_FLAGS})
endif()

# The C++ compiler is optional: oshc++ runs it, and the task library has one C++ file.
check_language(CXX)

add_compile_options(-Wall -Wextra)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 11)
    # These forget that an initializer names its fields, once it holds a compound literal.
    add_compile_options(-Wno-missing-field-initializers)
endif()
if(ORIEL_WERROR)
    add_compile_options(-Werror)
endif()

check_symbol_exists(__GLIBC__ features.h ORIEL_HAVE_GLIBC)
if(NOT ORIEL_HAVE_GLIBC)
    # musl's dlopen refuses a library with initial-exec variables, so those attributes are dropped.
    add_compile_options("-Dtls_model(model)=")
endif()

set(ORIEL_PROGRAM_COMPILE_FLAGS "")
set(ORIEL_PROGRAM_LINK_FLAGS "")

# A put costs a few nanoseconds, so the jump through the procedure linkage table shows.
check_c_compiler_flag(-fno-plt ORIEL_HAVE_NO_PLT)
if(ORIEL_HAVE_NO_PLT AND NOT APPLE)
    list(APPEND ORIEL_PROGRAM_COMPILE_FLAGS -fno-plt)
endif()

if(ORIEL_SANITIZE)
    set(sanitize -fsanitize=${ORIEL_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    list(APPEND ORIEL_PROGRAM_COMPILE_FLAGS ${sanitize})
    list(APPEND ORIEL_PROGRAM_LINK_FLAGS -fsanitize=${ORIEL_SANITIZE})
    # The fences that GCC warns of order memory between processes, where the sanitizer is blind.
    if(ORIEL_SANITIZE MATCHES thread AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
        add_compile_options(-Wno-tsan)
    endif()
endif()
add_compile_options(${ORIEL_PROGRAM_COMPILE_FLAGS})
add_link_options(${ORIEL_PROGRAM_LINK_FLAGS})

# These go around the libraries that a program should load only if it calls them.
if(APPLE)
    set(ORIEL_AS_NEEDED_BEGIN -Wl,-dead_strip_dylibs)
else()
    check_linker_flag(C "-Wl,--push-state,--as-needed,--pop-state" ORIEL_HAVE_PUSH_STATE)
    if(ORIEL_HAVE_PUSH_STATE)
        set(ORIEL_AS_NEEDED_BEGIN -Wl,--push-state,--as-needed)
        set(ORIEL_AS_NEEDED_END -Wl,--pop-state)
    endif()
    # With this, `oshcc --check` sees a program's calls of the C library and of thread libraries.
    check_linker_flag(C "-Wl,--wrap=puts" ORIEL_HAVE_LINKER_WRAP)
endif()
