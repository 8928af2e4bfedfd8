# For rattler-build. docs/install.md has the commands.
package:
  name: oriel
  version: 0.1.0

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    - cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release
      -DMPI_C_COMPILER="$PREFIX/bin/mpicc" -DORIEL_EXAMPLES=OFF -DBUILD_TESTING=OFF
      -DORIEL_FORTRAN_COMPILER=OFF
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build
    # The commands name the compilers that built Oriel. Users get the same ones, in their prefix.
    - sed -i --follow-symlinks "s|$BUILD_PREFIX/|$PREFIX/|g" "$PREFIX"/bin/osh*

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - cmake >=3.21
    - ninja
  host:
    - mpich
    - libboost-devel
    - elfutils
    - if: x86_64
      then: libcapstone
  run:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - bash
    - mpich

tests:
  - files:
      source:
        - ctest/commands/programs/ring.c
        - ctest/install/projects/tasks.c
    script:
      - oshcc ctest/commands/programs/ring.c -o ring
      - oshrun -np 2 ./ring | grep -x 'ring of 2'
      - oshcc ctest/install/projects/tasks.c -o tasks
      - oshrun -np 2 ./tasks | grep -x '100 tasks ran'

about:
  summary: OpenSHMEM 1.6 on any MPI-3 library
