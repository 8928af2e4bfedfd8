# Finds elfutils' libdw and libelf, as the target LibDW::LibDW.
find_path(LibDW_INCLUDE_DIR elfutils/libdwelf.h)
find_library(LibDW_LIBRARY dw)
find_library(LibDW_ELF_LIBRARY elf)
mark_as_advanced(LibDW_INCLUDE_DIR LibDW_LIBRARY LibDW_ELF_LIBRARY)

if(EXISTS "${LibDW_INCLUDE_DIR}/elfutils/version.h")
    file(STRINGS "${LibDW_INCLUDE_DIR}/elfutils/version.h" line REGEX "define _ELFUTILS_VERSION[ \t]")
    string(REGEX REPLACE "[^0-9]*([0-9]+).*" "0.\\1" LibDW_VERSION "${line}")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibDW
    REQUIRED_VARS LibDW_LIBRARY LibDW_ELF_LIBRARY LibDW_INCLUDE_DIR VERSION_VAR LibDW_VERSION)
if(LibDW_FOUND AND NOT TARGET LibDW::LibDW)
    add_library(LibDW::LibDW INTERFACE IMPORTED)
    target_include_directories(LibDW::LibDW INTERFACE "${LibDW_INCLUDE_DIR}")
    target_link_libraries(LibDW::LibDW INTERFACE "${LibDW_LIBRARY}" "${LibDW_ELF_LIBRARY}")
endif()
