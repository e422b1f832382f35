# Compilers and libraries from conda-forge, for a machine without root. See doc/install.md.
name: doppio
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler # with OpenMP
  - cmake>=3.25
  - ninja
  - openmpi
  - libboost-devel
  - libboost-mpi
  - libhwy>=1.0.3
  - fftw
  - hdf5
  - xxhash
  - python>=3.11
  - pip
  - numpy>=1.26
  - sympy>=1.12
  - tqdm>=4.64
  - matplotlib-base>=3.6 # for pictures and the tutorials
