if(NOT MIDDEN_TESTS)
    return()
endif()

file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_custom_command(OUTPUT classes.stamp DEPENDS ${programs}
                   COMMAND ${MIDDEN_JAVAC} -d classes ${programs}
                   COMMAND ${CMAKE_COMMAND} -E touch classes.stamp)

add_executable(boot_embedder embedder.c)
target_link_libraries(boot_embedder PRIVATE jvm jni_headers Threads::Threads)

add_executable(boot_guarded_page guarded_page.c)
target_link_libraries(boot_guarded_page PRIVATE jvm jni_headers)

add_library(boot_crashing MODULE crashing.c)
target_link_libraries(boot_crashing PRIVATE midden_abi)
target_compile_options(boot_crashing PRIVATE -O0)

add_library(boot_large_tls MODULE crashing.c large_tls.c)
target_link_libraries(boot_large_tls PRIVATE midden_abi)

set_target_properties(boot_embedder boot_guarded_page boot_crashing PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(boot_tests ALL DEPENDS classes.stamp midden jvm collectors boot_embedder boot_crashing
                  boot_guarded_page boot_large_tls)

foreach(subject launcher options hotspot_flags forks misuse diagnosis tools flags_page)
    midden_python_test(boot_${subject} test_${subject}.py)
endforeach()

add_custom_target(flags_page DEPENDS midden jvm collectors
                  COMMAND ${MIDDEN_TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/flags_page.py $<TARGET_FILE:midden>)
