find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

foreach(library liburing blkid libxxhash libhwy libgcrypt gmp gmpxx mpfr)
  pkg_check_modules(${library} REQUIRED IMPORTED_TARGET ${library})
endforeach()

# Debian's shared HDF5 loads curl and thirty more libraries, which would slow the start of every
# command. Its static one needs only the compression libraries.
string(REGEX REPLACE "\\.so$" ".a" hdf5_archive "${HDF5_C_LIBRARY_hdf5}")
if(hdf5_archive MATCHES "/hdf5/serial/libhdf5\\.a$" AND EXISTS "${hdf5_archive}")
  set(hdf5_libraries ${HDF5_C_LIBRARIES})
  list(FILTER hdf5_libraries EXCLUDE REGEX "/lib(hdf5|curl|crypto)\\.so$")
  set_property(TARGET HDF5::HDF5 PROPERTY INTERFACE_LINK_LIBRARIES ${hdf5_archive} ${hdf5_libraries})
endif()

# The sources include the headers of fmt 9. Later releases moved format and join out of those.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  set_property(TARGET fmt::fmt APPEND PROPERTY INTERFACE_COMPILE_OPTIONS
               "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include fmt/format.h -include fmt/ranges.h>")
endif()
