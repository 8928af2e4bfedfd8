# CPack reads this for each kind of package. Open MPI's packages own /usr/bin/oshcc, so the .deb
# has a prefix of its own, with links to it from /usr.
if(CPACK_GENERATOR STREQUAL "DEB")
    set(CPACK_PACKAGING_INSTALL_PREFIX /opt/oriel)
    set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/Links.cmake")
endif()
