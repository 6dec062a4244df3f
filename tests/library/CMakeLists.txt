# What depends on the release of the class library. tests/java also runs on each release.
if(NOT MIDDEN_TESTS)
    return()
endif()

add_executable(library_rows rows.c)
set_target_properties(library_rows PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(library_rows PRIVATE midden_library)
add_library(later_jni MODULE later_jni.c)
target_link_libraries(later_jni PRIVATE jni_headers)
add_custom_target(library_tests ALL DEPENDS library_rows later_jni midden collectors)

foreach(release ${MIDDEN_TESTED_RELEASES})
    set(jdk ${MIDDEN_JDK_${release}})
    midden_release_programs(library ${release})

    midden_python_test(library.${release} test_release.py)
    set_tests_properties(library.${release} PROPERTIES ENVIRONMENT "MIDDEN_BUILD=${PROJECT_BINARY_DIR};MIDDEN_JDK=${jdk}")
    if(NOT release IN_LIST MIDDEN_QUICK_RELEASES)
        set_tests_properties(library.${release} PROPERTIES LABELS long)
    endif()
    add_test(NAME library.${release}.exports
             COMMAND ${MIDDEN_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/exports.py $<TARGET_FILE:jvm> ${jdk})
endforeach()
