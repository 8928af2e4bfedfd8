# Flags for all of Oriel's own code, and those that its users' programs need too.
include(CheckCCompilerFlag)
include(CheckLanguage)
include(CheckLinkerFlag)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# The C++ compiler is optional: oshc++ runs it, and the task library has one C++ file.
check_language(CXX)

add_compile_options(-Wall -Wextra)
if(ORIEL_WERROR)
    add_compile_options(-Werror)
endif()

set(ORIEL_PROGRAM_COMPILE_FLAGS "")
set(ORIEL_PROGRAM_LINK_FLAGS "")

# A put costs a few nanoseconds, so the jump through the procedure linkage table shows.
check_c_compiler_flag(-fno-plt ORIEL_HAVE_NO_PLT)
if(ORIEL_HAVE_NO_PLT)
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
check_linker_flag(C "-Wl,--push-state,--as-needed,--pop-state" ORIEL_HAVE_PUSH_STATE)
if(ORIEL_HAVE_PUSH_STATE)
    set(ORIEL_AS_NEEDED_BEGIN -Wl,--push-state,--as-needed)
    set(ORIEL_AS_NEEDED_END -Wl,--pop-state)
endif()
