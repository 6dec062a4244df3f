# The compiler: generated programs against HotSpot, and its flags. tests/java/compiler has the written programs.
if(NOT MIDDEN_TESTS)
    return()
endif()

file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
add_custom_command(OUTPUT classes.stamp DEPENDS ${programs}
                   COMMAND ${MIDDEN_JAVAC} -nowarn -XDignore.symbol.file -d classes ${programs}
                   COMMAND ${CMAKE_COMMAND} -E touch classes.stamp)
add_custom_target(compiler_tests ALL DEPENDS classes.stamp)

midden_python_test(compiler_flags test_flags.py)
midden_python_test(compiler_generated test_generated.py -m "not long")
midden_python_test(compiler_generated_long test_generated.py -m long)
set_tests_properties(compiler_generated_long PROPERTIES LABELS long TIMEOUT 7200)
