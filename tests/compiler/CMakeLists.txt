# The compiler: generated programs against HotSpot, and its flags. tests/java/compiler has the written programs.
if(NOT MIDDEN_TESTS)
    return()
endif()

file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_custom_command(OUTPUT classes.stamp DEPENDS ${programs}
                   COMMAND ${MIDDEN_JAVAC} -nowarn -XDignore.symbol.file -d classes ${programs}
                   COMMAND ${CMAKE_COMMAND} -E touch classes.stamp)
add_executable(no_executable_memory no_executable_memory.c)
set_target_properties(no_executable_memory PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_target(compiler_tests ALL DEPENDS classes.stamp no_executable_memory)

midden_unit_test(code_cache_test SOURCES code_cache_test.c LIBRARIES midden_code)
midden_python_test(compiler_flags test_flags.py)
midden_python_test(compiler_generated test_generated.py -m "not long")
midden_python_test(compiler_generated_long test_generated.py -m long)
set_tests_properties(compiler_generated_long PROPERTIES LABELS long TIMEOUT 7200)
