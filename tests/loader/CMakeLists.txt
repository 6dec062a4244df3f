midden_unit_test(loader_model_test SOURCES model_test.c LIBRARIES midden_loader)

if(NOT MIDDEN_TESTS)
    return()
endif()

set(programs ${CMAKE_CURRENT_SOURCE_DIR}/programs)
foreach(part app appended patch)
    file(GLOB_RECURSE ${part} CONFIGURE_DEPENDS ${programs}/${part}/*.java)
endforeach()
add_custom_command(OUTPUT classes.stamp DEPENDS ${app} ${appended} ${patch}
                   COMMAND ${MIDDEN_JAVAC} -d app ${app}
                   COMMAND ${MIDDEN_JAVAC} -d appended ${appended}
                   COMMAND ${MIDDEN_JAVAC} --patch-module java.base=${programs}/patch -d patch ${patch}
                   COMMAND ${CMAKE_COMMAND} -E touch classes.stamp)
add_custom_target(loader_tests ALL DEPENDS classes.stamp midden jvm collectors)
midden_python_test(loader_options test_loading_options.py)
