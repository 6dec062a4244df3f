# Continuations and virtual threads, on each release that has them. As in tests/java, a program's output and exit code
# must equal Name.out, and the quick tests take one release and the default collector. FrozenFrames, which shows that
# a collector needs no code for them, runs under all.
if(NOT MIDDEN_TESTS)
    return()
endif()

set(exports --enable-preview --add-exports java.base/jdk.internal.vm=ALL-UNNAMED
            --add-exports java.base/jdk.internal.access=ALL-UNNAMED)
file(GLOB sources CONFIGURE_DEPENDS *.java)
file(GLOB outputs CONFIGURE_DEPENDS *.out)
add_custom_target(virtual_threads_tests ALL DEPENDS midden collectors)

function(add_virtual_run variant collector label)
    set(test virtual_threads.${release}.${name}${variant})
    if(collector STREQUAL refcount)
        list(APPEND ARGN -XX:+CollectCycles)
    endif()
    add_test(NAME ${test}
             COMMAND ${MIDDEN_TEST_PYTHON} ${PROJECT_SOURCE_DIR}/tests/java/expect.py ${output} ${release}
                     ${PROJECT_BINARY_DIR}/bin/midden -XX:GC=${collector} -Xmx64m -esa ${exports} --add-opens java.base/java.lang=ALL-UNNAMED ${ARGN}
                     -cp ${CMAKE_CURRENT_BINARY_DIR}/${release} ${name})
    set_tests_properties(${test} PROPERTIES LABELS "${label}" TIMEOUT 900 ENVIRONMENT "MIDDEN_JDK=${MIDDEN_JDK_${release}}")
endfunction()

foreach(release ${MIDDEN_TESTED_RELEASES})
    if(release LESS 21)
        continue()
    endif()
    add_custom_command(OUTPUT ${release}.stamp DEPENDS ${sources}
                       COMMAND ${MIDDEN_JDK_${release}}/bin/javac -J-XX:TieredStopAtLevel=1 -nowarn ${exports}
                               -source ${release} -sourcepath ${PROJECT_SOURCE_DIR}/tests/java/support -d ${release} ${sources}
                       COMMAND ${CMAKE_COMMAND} -E touch ${release}.stamp)
    add_custom_target(virtual_threads_programs_${release} DEPENDS ${release}.stamp)
    add_dependencies(virtual_threads_tests virtual_threads_programs_${release})

    set(label long)
    if(release IN_LIST MIDDEN_QUICK_RELEASES)
        set(label "")
    endif()
    foreach(output ${outputs})
        get_filename_component(name ${output} NAME_WE)
        add_virtual_run("" appel "${label}")
        add_virtual_run(.interpreted appel long -Xint)
        add_virtual_run(.deoptimized appel "${label}" -Xbatch -XX:+DeoptimizeALot)
        add_virtual_run(.compiled appel long -Xcomp)
        add_virtual_run(.stress appel long -XX:GCStress=9973)
        add_virtual_run(.moving shenandoah long -XX:InitiatingHeapOccupancyPercent=0 -XX:ShenandoahGarbageThreshold=0
                        -XX:ShenandoahRegionSize=16k)
        if(name STREQUAL FrozenCode)
            add_virtual_run(.swept appel "${label}" -Xbatch -XX:RetranslateThreshold=1 -XX:CompileThreshold=1
                            -XX:ReservedCodeCacheSize=16k -XX:CompileCommand=compileonly,FrozenCode::lambda$static*
                            -XX:CompileCommand=dontinline,FrozenCode::pause)
            set_tests_properties(virtual_threads.${release}.${name}.swept PROPERTIES FAIL_REGULAR_EXPRESSION "cache is full")
        elseif(name STREQUAL FrozenCodeOfDeadClasses)
            add_virtual_run(.swept shenandoah "${label}" -XX:InitiatingHeapOccupancyPercent=0 -Xbatch
                            -XX:RetranslateThreshold=1 -XX:CompileThreshold=1 -XX:ReservedCodeCacheSize=16k
                            -XX:CompileCommand=compileonly,FrozenCodeOfDeadClasses*::run)
            set_tests_properties(virtual_threads.${release}.${name}.swept PROPERTIES TIMEOUT 120)
        endif()
        foreach(collector ${MIDDEN_TESTED_COLLECTORS})
            if(name STREQUAL FrozenFrames AND NOT collector STREQUAL appel)
                add_virtual_run(.${collector} ${collector} "${label}")
            endif()
            add_virtual_run(.${collector}.verified ${collector} long -XX:+VerifyGC)
        endforeach()
    endforeach()
endforeach()
