# `cmake --install`, the CMake package, and the .deb that `cpack` makes.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program keeps finding libraries outside the system's folders, such as conda's or a site's MPI.
set_target_properties(wagner PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS wagner)

set(data ${CMAKE_INSTALL_DATADIR}/wagner)
install(DIRECTORY config jobs DESTINATION ${data} USE_SOURCE_PERMISSIONS OPTIONAL
        PATTERN templates EXCLUDE)
install(PROGRAMS analysis/wagner_analysis/check.py DESTINATION ${data})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

# The program writes these from its own options, so they cannot fall out of date.
set(written ${PROJECT_BINARY_DIR}/share)
file(MAKE_DIRECTORY ${written})
foreach(pair "man;wagner.1" "bash;wagner")
  list(GET pair 0 format)
  list(GET pair 1 file)
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:wagner>]] manual --format ${format}
                OUTPUT_FILE [[${written}/${file}]] COMMAND_ERROR_IS_FATAL ANY)")
endforeach()
install(FILES ${written}/wagner.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${written}/wagner DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# An installed header is a promise, so only the public one and what it includes are installed.
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/wagner)
set(pending attack/solve.hpp)
set(installed "")
while(pending)
  list(POP_FRONT pending header)
  if(header IN_LIST installed OR NOT EXISTS ${PROJECT_SOURCE_DIR}/src/${header})
    continue()
  endif()
  list(APPEND installed ${header})
  get_filename_component(folder ${header} DIRECTORY)
  install(FILES src/${header} DESTINATION ${include_dir}/${folder})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/${header})
  file(STRINGS src/${header} includes REGEX "^#include \"")
  list(TRANSFORM includes REPLACE "^#include \"([^\"]+)\".*" "\\1")
  list(APPEND pending ${includes})
endwhile()

get_target_property(libraries wagner LINK_LIBRARIES)
list(FILTER libraries INCLUDE REGEX "^wagner_")
list(REMOVE_ITEM libraries wagner_slurm)
add_library(wagner_all INTERFACE)
add_library(wagner::wagner ALIAS wagner_all)
set_target_properties(wagner_all PROPERTIES EXPORT_NAME wagner)
target_link_libraries(wagner_all INTERFACE ${libraries})
target_compile_features(wagner_all INTERFACE cxx_std_20)
target_include_directories(wagner_all INTERFACE $<INSTALL_INTERFACE:${include_dir}>)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/wagner)
install(TARGETS wagner_all ${libraries} EXPORT wagner_targets
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/wagner)
install(EXPORT wagner_targets NAMESPACE wagner:: FILE wagnerTargets.cmake DESTINATION ${package})
write_basic_package_version_file(wagnerConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/wagnerConfig.cmake cmake/Dependencies.cmake
              ${PROJECT_BINARY_DIR}/wagnerConfigVersion.cmake DESTINATION ${package})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The wagner authors")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client, python3")
set(CPACK_PACKAGE_DESCRIPTION
    "Wagner's algorithm for FSB, Equihash and other k-sum problems, with MPI and lists on disk.")
if(MPI_CXX_LIBRARIES MATCHES "openmpi")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS openmpi-bin)
else()
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS mpich)
endif()
include(CPack)
