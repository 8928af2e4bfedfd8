# Finds the disassembler Capstone, as the target Capstone::Capstone.
find_path(Capstone_INCLUDE_DIR capstone/capstone.h)
find_library(Capstone_LIBRARY capstone)
mark_as_advanced(Capstone_INCLUDE_DIR Capstone_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Capstone REQUIRED_VARS Capstone_LIBRARY Capstone_INCLUDE_DIR)
if(Capstone_FOUND AND NOT TARGET Capstone::Capstone)
    add_library(Capstone::Capstone INTERFACE IMPORTED)
    target_include_directories(Capstone::Capstone INTERFACE "${Capstone_INCLUDE_DIR}")
    target_link_libraries(Capstone::Capstone INTERFACE "${Capstone_LIBRARY}")
endif()
