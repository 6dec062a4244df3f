# The foreign function API, on each JDK that has it.
if(NOT MIDDEN_TESTS)
    return()
endif()

add_library(foreign_functions MODULE functions.c)
target_compile_options(foreign_functions PRIVATE -Wno-missing-prototypes -fvisibility=default)
target_link_libraries(foreign_functions PRIVATE jni_headers Threads::Threads m)
add_custom_target(foreign_tests ALL DEPENDS foreign_functions midden collectors)

string(JOIN , collector_names ${MIDDEN_TESTED_COLLECTORS})
foreach(release ${MIDDEN_TESTED_RELEASES})
    if(release LESS 21)
        continue()
    endif()
    midden_release_programs(foreign ${release})
    midden_python_test(foreign.${release} test_foreign.py -k "not every_collector")
    midden_python_test(foreign.${release}.collectors test_foreign.py -k every_collector)
    set_property(TEST foreign.${release} foreign.${release}.collectors PROPERTY ENVIRONMENT
                 MIDDEN_BUILD=${PROJECT_BINARY_DIR} MIDDEN_JDK=${MIDDEN_JDK_${release}} CC=${CMAKE_C_COMPILER}
                 MIDDEN_COLLECTORS=${collector_names})
    set_tests_properties(foreign.${release}.collectors PROPERTIES LABELS long)
    if(NOT release IN_LIST MIDDEN_QUICK_RELEASES)
        set_tests_properties(foreign.${release} PROPERTIES LABELS long)
    endif()
endforeach()
