# All that is installed beside the libraries. No installed file names the prefix, so it may move.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/ DESTINATION "${ORIEL_INSTALL_INCLUDEDIR}")
include(cmake/CommonNames.cmake)
install(DIRECTORY "${ORIEL_TO_INSTALL}/bin/" TYPE BIN USE_SOURCE_PERMISSIONS)
install(FILES "${ORIEL_TO_INSTALL}/lib/pkgconfig/oriel.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
install(FILES cmake/check.specs DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Oriel")
configure_package_config_file(cmake/OrielConfig.cmake.in "${ORIEL_TO_INSTALL}/OrielConfig.cmake"
    INSTALL_DESTINATION "${package_dir}" PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file("${ORIEL_TO_INSTALL}/OrielConfigVersion.cmake"
    COMPATIBILITY SameMajorVersion)
install(FILES "${ORIEL_TO_INSTALL}/OrielConfig.cmake" "${ORIEL_TO_INSTALL}/OrielConfigVersion.cmake"
    cmake/OrielCheck.cmake DESTINATION "${package_dir}")
install(EXPORT OrielTargets NAMESPACE Oriel:: DESTINATION "${package_dir}")

install(TARGETS oriel-calibrate oriel-info oriel-wrap DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel")
install(FILES ${grader_modules} DESTINATION "${CMAKE_INSTALL_LIBDIR}/oriel/grade")
install(FILES docs/man/oshcc.1 docs/man/oshgrade.1 docs/man/oshrun.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES docs/man/oshcc.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" RENAME oshc++.1)
install(FILES docs/man/oshcc.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" RENAME oshcxx.1)
if(TARGET oriel_fortran)
    install(FILES docs/man/oshcc.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1" RENAME oshfort.1)
endif()

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Packages.cmake)
endif()
