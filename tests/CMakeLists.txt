pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)

# midden_unit_test(NAME SOURCES ... LIBRARIES ...): a cmocka program under CTest, left out where cmocka is missing.
function(midden_unit_test name)
    if(NOT MIDDEN_TESTS OR NOT CMOCKA_FOUND)
        return()
    endif()
    cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
    add_executable(${name} ${TEST_SOURCES})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# MIDDEN_JDK_17, _21 and _25: the JDKs to test on, where they are found. experiments/setup installs them.
set(cache "$ENV{XDG_CACHE_HOME}")
if(NOT cache)
    set(cache "$ENV{HOME}/.cache")
endif()
foreach(release 17 21 25)
    file(STRINGS ${MIDDEN_JDK}/release is_built_against REGEX "^JAVA_VERSION=\"${release}")
    file(GLOB candidates /usr/lib/jvm/java-${release}-openjdk-* ${cache}/midden/jdk-${release}/lib/jvm)
    if(is_built_against)
        set(candidates ${MIDDEN_JDK})
    endif()
    find_path(MIDDEN_JDK_${release} bin/javac PATHS ${candidates} NO_DEFAULT_PATH DOC "A JDK ${release} to test on")
    if(MIDDEN_JDK_${release})
        list(APPEND MIDDEN_TESTED_RELEASES ${release})
    endif()
endforeach()
# The oldest compiles the tests and runs them all. The quick tests also cover the newest, and the long ones the rest.
list(GET MIDDEN_TESTED_RELEASES 0 -1 MIDDEN_QUICK_RELEASES)
list(GET MIDDEN_TESTED_RELEASES 0 MIDDEN_MAIN_RELEASE)
set(MIDDEN_JDK ${MIDDEN_JDK_${MIDDEN_MAIN_RELEASE}})

# midden_python_test(NAME ARGUMENTS...): pytest in this folder, with the build folder in $MIDDEN_BUILD.
find_program(MIDDEN_TEST_PYTHON python3 PATHS /usr/bin NO_DEFAULT_PATH DOC "A Python that has pytest")
function(midden_python_test name)
    add_test(NAME ${name} COMMAND ${MIDDEN_TEST_PYTHON} -B -m pytest -q -p no:cacheprovider ${ARGN}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "MIDDEN_BUILD=${PROJECT_BINARY_DIR};MIDDEN_JDK=${MIDDEN_JDK}")
endfunction()

set(MIDDEN_JAVAC ${MIDDEN_JDK}/bin/javac -J-XX:TieredStopAtLevel=1)
add_library(jni_headers INTERFACE)
target_include_directories(jni_headers SYSTEM INTERFACE ${MIDDEN_JDK}/include ${MIDDEN_JDK}/include/linux)

# midden_release_programs(SUITE RELEASE): for the target SUITE_tests, compiles into a folder RELEASE the programs of this
# folder that the release can run: those in programs/all, programs/since21 and programs/since25.
function(midden_release_programs suite release)
    file(GLOB sources CONFIGURE_DEPENDS programs/all/*.java)
    foreach(first 21 25)
        if(release GREATER_EQUAL first)
            file(GLOB later CONFIGURE_DEPENDS programs/since${first}/*.java)
            list(APPEND sources ${later})
        endif()
    endforeach()
    add_custom_command(OUTPUT ${release}.stamp DEPENDS ${sources}
                       COMMAND ${MIDDEN_JDK_${release}}/bin/javac -J-XX:TieredStopAtLevel=1 -nowarn --enable-preview
                               --release ${release} -d ${release} ${sources}
                       COMMAND ${CMAKE_COMMAND} -E touch ${release}.stamp)
    add_custom_target(${suite}_programs_${release} DEPENDS ${release}.stamp)
    add_dependencies(${suite}_tests ${suite}_programs_${release})
endfunction()

# Those that collect.
get_target_property(MIDDEN_TESTED_COLLECTORS collectors NAMES)
list(REMOVE_ITEM MIDDEN_TESTED_COLLECTORS epsilon)

# Each folder is one suite. Tests labelled "long" run only under `tests/run --long`.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()
