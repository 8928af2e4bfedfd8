# CPack runs this on the staged files. It makes Oriel reachable from /usr under names that no MPI
# package has: oshcc.oriel and so on, in the manner of Debian's mpicc.mpich.
set(usr "${CPACK_TEMPORARY_DIRECTORY}/usr")
set(prefix "${CPACK_PACKAGING_INSTALL_PREFIX}")
file(MAKE_DIRECTORY "${usr}/bin" "${usr}/share/man/man1")
foreach(command oshcc oshc++ oshgrade oshrun ${CPACK_ORIEL_FORTRAN_COMMAND})
    file(CREATE_LINK "${prefix}/${CPACK_ORIEL_BINDIR}/${command}" "${usr}/bin/${command}.oriel" SYMBOLIC)
    file(CREATE_LINK "${prefix}/${CPACK_ORIEL_MANDIR}/man1/${command}.1"
        "${usr}/share/man/man1/${command}.oriel.1" SYMBOLIC)
endforeach()

# A link would not do for oriel.pc, whose paths start from the folder that it is found in.
file(READ "${CPACK_TEMPORARY_DIRECTORY}${prefix}/${CPACK_ORIEL_LIBDIR}/pkgconfig/oriel.pc" text)
string(REPLACE "\${pcfiledir}/.." "${prefix}/${CPACK_ORIEL_LIBDIR}" text "${text}")
file(WRITE "${usr}/lib/pkgconfig/oriel.pc" "${text}")
