# Everything that the build and the reports need, without root. See docs/install.md.
name: wagner
channels:
  - conda-forge
  - nodefaults
dependencies:
  # To use the site's MPI, remove this line and the compilers.
  - mpich
  - c-compiler
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - pkg-config
  - cli11
  - fmt
  - gmp
  - hdf5 =*=nompi_*
  - util-linux  # for libblkid
  - libgcrypt
  - libhwy
  - liburing
  - mpfr
  - nlohmann_json
  - tomlplusplus
  - xxhash
  - python >=3.10
  - pip
  - h5py
  - numpy
  - matplotlib-base
