cmake_minimum_required(VERSION 3.22)
project(midden VERSION 0.1.0 LANGUAGES C DESCRIPTION "A Java virtual machine for studying garbage collectors")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, or Debug for assertions" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2 -g1 -DNDEBUG")
set(CMAKE_C_FLAGS_DEBUG "-O1 -g")
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

option(MIDDEN_WERROR "Treat warnings as errors" OFF)
option(MIDDEN_COMPILER "Build the optimising compiler" ON)
option(MIDDEN_TESTS "Build the tests, if cmocka is installed" ON)
set(MIDDEN_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

# Java objects are read through many types, and Java's arithmetic never fuses a multiply with an add.
set(MIDDEN_MODULE_OPTIONS -fno-strict-aliasing -march=x86-64-v2) # Modules built with the kit get these too.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
                    ${MIDDEN_MODULE_OPTIONS} -ffp-contract=off $<$<BOOL:${MIDDEN_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE)
if(MIDDEN_SANITIZE)
    add_compile_options(-fsanitize=${MIDDEN_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${MIDDEN_SANITIZE})
endif()

# The build folder has the shape of an installation, so programs find their libraries the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(MIDDEN_LIBRARY_DIR lib/midden)
set(MIDDEN_COLLECTOR_DIR ${MIDDEN_LIBRARY_DIR}/collectors)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)

add_subdirectory(include)
add_subdirectory(policies)
add_subdirectory(collectors)
add_subdirectory(vm)
add_subdirectory(experiments)
enable_testing()
add_subdirectory(tests)

install(DIRECTORY docs DESTINATION share/doc/midden)
install(DIRECTORY plots/figures DESTINATION share/doc/midden/plots OPTIONAL)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/midden OPTIONAL)

# The target `package` makes a .deb. dpkg-shlibdeps finds what is linked; GMP, hwloc and libunwind are opened at run time.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The midden project")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION java)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Runs unmodified Java programs under a collector chosen at launch. With
midden-lab, which compares collectors, and the kit for writing new ones.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openjdk-17-jdk-headless | openjdk-21-jdk-headless | openjdk-25-jdk-headless, \
libgmp10, libhwloc15, libunwind8, gnuplot-nox | gnuplot, \
python3 (>= 3.11), python3-numpy, python3-scipy, python3-jinja2, python3-tqdm, python3-ujson")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ecj, libh2-java, jython, liblucene8-java, libxalan2-java")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc | clang, pkg-config, cmake, slurm-client")
include(CPack)
