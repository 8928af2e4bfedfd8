# CPack's two packages: a .deb (target `package`) and a source archive (target `package_source`).
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_NAME oriel)
set(CPACK_PACKAGE_CONTACT "The Oriel maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Compiler commands, launcher, headers and libraries, built for ${ORIEL_MPI_NAME}.")

# Open MPI's packages own /usr/bin/oshcc, so Oriel has a prefix of its own and links into /usr.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/oriel)
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianLinks.cmake")
set(CPACK_ORIEL_BINDIR "${CMAKE_INSTALL_BINDIR}")
set(CPACK_ORIEL_LIBDIR "${CMAKE_INSTALL_LIBDIR}")
set(CPACK_ORIEL_MANDIR "${CMAKE_INSTALL_MANDIR}")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc, libc6-dev")
if(ORIEL_MPI_LAUNCHER MATCHES "^(/usr)?/bin/mpiexec.mpich$")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", mpich, libmpich-dev")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
elseif(ORIEL_MPI_LAUNCHER MATCHES "^(/usr)?/bin/mpiexec.openmpi$")
    string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", openmpi-bin, libopenmpi-dev")
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME oriel-${PROJECT_VERSION})
string(REGEX REPLACE "[][+.*?^$()|]" "\\\\\\0" source "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "[][+.*?^$()|]" "\\\\\\0" binary "${PROJECT_BINARY_DIR}")
set(CPACK_SOURCE_IGNORE_FILES
    "^${source}/(build[^/]*|\\.git|\\.[a-z]+_cache)(/|$)" "^${binary}(/|$)" "/__pycache__(/|$)")

include(CPack)
