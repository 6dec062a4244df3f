# The installation, the kit and its examples, used as an outsider would use them.
if(NOT MIDDEN_TESTS OR MIDDEN_SANITIZE)
    return()
endif()

# The tests build these against an installation. Here they meet the project's warnings, and clang-tidy.
foreach(name tiny factor pretenure)
    midden_add_module(example_${name} ${PROJECT_SOURCE_DIR}/docs/examples/${name}/${name}.c)
endforeach()

# Frozen copies of the first release's examples, which test_released.py builds. These targets are for clang-tidy.
foreach(name tiny factor immix)
    file(GLOB sources released/${name}/*.c)
    midden_add_module(released_${name} EXCLUDE_FROM_ALL ${sources})
endforeach()

add_custom_command(OUTPUT classes.stamp DEPENDS Hoard.java EveryLoad.java EveryStore.java
                   COMMAND ${MIDDEN_JAVAC} -XDignore.symbol.file -d classes
                           ${CMAKE_CURRENT_SOURCE_DIR}/EveryLoad.java ${CMAKE_CURRENT_SOURCE_DIR}/EveryStore.java
                           ${CMAKE_CURRENT_SOURCE_DIR}/Hoard.java
                   COMMAND ${CMAKE_COMMAND} -E touch classes.stamp)
add_custom_target(kit_tests ALL DEPENDS classes.stamp)

foreach(subject installation tutorial read_barrier card_cleaner described_barrier pretenure immix reference released)
    midden_python_test(kit_${subject} test_${subject}.py -m "not long")
endforeach()
midden_python_test(kit_long -m long)
set_tests_properties(kit_long PROPERTIES LABELS long TIMEOUT 3600)
