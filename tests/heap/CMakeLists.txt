midden_unit_test(heap_census_test SOURCES census_test.c scripted.c LIBRARIES midden_fake_vm)
midden_unit_test(heap_host_test SOURCES host_test.c scripted.c LIBRARIES midden_fake_vm)
if(MIDDEN_TESTS)
    add_custom_command(OUTPUT classes/Instrumented.class DEPENDS Instrumented.java
                       COMMAND ${MIDDEN_JAVAC} -d classes ${CMAKE_CURRENT_SOURCE_DIR}/Instrumented.java)
    add_custom_target(heap_programs ALL DEPENDS classes/Instrumented.class)
    midden_python_test(heap_instruments test_instruments.py)
endif()
