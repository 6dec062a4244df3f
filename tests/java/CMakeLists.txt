# Each AREA/Name.java is a program whose output and exit code must equal AREA/Name.out. It opens with
# what it checks, and may then say:
#     // flags: ...        for the VM; -Xmx64m unless it sets its own
#     // needs: tracing    it makes cyclic garbage, so counting collectors run it with -XX:+CollectCycles
#     // native: FILE.c    built as libFILE.so, on java.library.path
#     // collectors: ...   it runs under these alone
#     // releases: ...     it runs on these releases of the JDK alone
# Classes that programs share are in support/.
# Every program runs under the default collector, and again in the interpreter with everything retranslated at once.
# Those in gc/ run under each collector, and those in compiler/ are compiled early. The long tests run everything under
# each collector with verification, under allocation stress, and while shenandoah moves every object in cycle after
# cycle. They also run it with -Xcomp and with constant deoptimisation; the quick tests do that for lang/.
# On each further release, every program runs once more; the quick tests take the areas closest to the class library.
if(NOT MIDDEN_TESTS)
    return()
endif()

set(compile_early -Xbatch -XX:RetranslateThreshold=10 -XX:CompileThreshold=100 -XX:+VerifyIR)
set(deoptimize_a_lot -XX:RetranslateThreshold=2 -XX:CompileThreshold=20 -XX:+DeoptimizeALot)
set(always_moving -XX:InitiatingHeapOccupancyPercent=0 -XX:ShenandoahGarbageThreshold=0 -XX:ShenandoahRegionSize=16k)

function(read_directive source name result)
    file(STRINGS ${source} line REGEX "^// ${name}:" LIMIT_COUNT 1)
    string(REGEX REPLACE "^// ${name}: *" "" line "${line}")
    separate_arguments(words UNIX_COMMAND "${line}")
    set(${result} ${words} PARENT_SCOPE)
endfunction()

function(add_java_run variant collector label)
    if(releases AND NOT release IN_LIST releases)
        return()
    endif()
    if(needs AND collector STREQUAL refcount)
        list(APPEND ARGN -XX:+CollectCycles)
    endif()
    set(test java.${area}.${name}${variant})
    add_test(NAME ${test}
             COMMAND ${MIDDEN_TEST_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/expect.py ${folder}/${name}.out ${release}
                     ${PROJECT_BINARY_DIR}/bin/midden -XX:GC=${collector} -Xmx64m -Djava.library.path=${classes}
                     ${flags} ${ARGN} -cp ${classes}:${asm}/java.base ${name})
    set_tests_properties(${test} PROPERTIES LABELS "${label}" TIMEOUT 900
                         ENVIRONMENT "LC_ALL=C.UTF-8;MIDDEN_JDK=${MIDDEN_JDK_${release}}")
endfunction()

foreach(package jdk.internal.misc jdk.internal.org.objectweb.asm jdk.internal.ref jdk.internal.reflect)
    list(APPEND exports --add-exports java.base/${package}=ALL-UNNAMED)
endforeach()

file(GLOB outputs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.out)
list(TRANSFORM outputs REPLACE "/.*" "" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
file(GLOB support CONFIGURE_DEPENDS support/*.java)
add_custom_target(java_tests ALL)

# Programs write class files with the JDK's copy of ASM. JDK 25 has none, and finds this one on the class path.
set(asm ${CMAKE_CURRENT_BINARY_DIR}/asm)
add_custom_command(OUTPUT ${asm}.stamp
                   COMMAND ${MIDDEN_JDK}/bin/jimage extract --dir ${asm}
                           --include glob:/java.base/jdk/internal/org/objectweb/asm/* ${MIDDEN_JDK}/lib/modules
                   COMMAND ${CMAKE_COMMAND} -E touch ${asm}.stamp VERBATIM)
add_custom_target(java_asm DEPENDS ${asm}.stamp)

foreach(area ${areas})
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/${area})
    set(classes ${CMAKE_CURRENT_BINARY_DIR}/${area})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.java)
    add_custom_command(OUTPUT ${classes}.stamp DEPENDS ${sources} ${support}
                       COMMAND ${CMAKE_COMMAND} -E env LC_ALL=C.UTF-8 # Some classes' names are not ASCII.
                               ${MIDDEN_JAVAC} -nowarn -Xlint:none -XDignore.symbol.file
                               -encoding UTF-8 ${exports} -sourcepath ${CMAKE_CURRENT_SOURCE_DIR}/support
                               -d ${classes} ${sources}
                       COMMAND ${CMAKE_COMMAND} -E touch ${classes}.stamp)
    add_custom_target(java_${area} DEPENDS ${classes}.stamp)
    add_dependencies(java_${area} java_asm)
    add_dependencies(java_tests java_${area})

    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
        foreach(directive flags needs native collectors releases)
            read_directive(${source} ${directive} ${directive})
        endforeach()
        if(area STREQUAL compiler)
            list(PREPEND flags ${compile_early})
        endif()
        string(REPLACE ".c" "" library "${native}")
        if(native AND NOT TARGET ${library})
            add_library(${library} MODULE ${folder}/${native})
            target_compile_options(${library} PRIVATE -Wno-missing-prototypes)
            target_link_libraries(${library} PRIVATE jni_headers Threads::Threads)
            set_target_properties(${library} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${classes})
            add_dependencies(java_${area} ${library})
        endif()

        foreach(release ${MIDDEN_TESTED_RELEASES})
            set(label long)
            if(release IN_LIST MIDDEN_QUICK_RELEASES AND area MATCHES "^(invoke|jni|management|reflect|system|threads)$")
                set(label "")
            endif()
            if(NOT collectors AND NOT release EQUAL MIDDEN_MAIN_RELEASE)
                add_java_run(.jdk${release} appel "${label}")
                add_java_run(.jdk${release}.stress appel long -XX:GCStress=9973)
            endif()
        endforeach()
        set(release ${MIDDEN_MAIN_RELEASE})

        if(collectors)
            foreach(collector ${collectors})
                add_java_run(.${collector} ${collector} "")
            endforeach()
            continue()
        endif()
        add_java_run("" appel "")
        if(NOT area STREQUAL gc)
            add_java_run(.moving shenandoah long ${always_moving})
            add_java_run(.moving.deoptimized shenandoah long ${always_moving} ${deoptimize_a_lot})
            add_java_run(.retranslated appel "" -Xint -XX:RetranslateThreshold=1)
            add_java_run(.stress appel long -XX:GCStress=997 -XX:RetranslateThreshold=1)
        endif()
        set(label long)
        if(area STREQUAL lang)
            set(label "")
        endif()
        add_java_run(.compiled appel "${label}" -Xcomp -XX:+VerifyIR)
        add_java_run(.deoptimized appel "${label}" ${deoptimize_a_lot})
        foreach(collector ${MIDDEN_TESTED_COLLECTORS})
            if(area STREQUAL gc)
                add_java_run(.${collector}.compiled ${collector} long ${compile_early} -XX:+VerifyGC)
            endif()
            if(area STREQUAL gc AND NOT collector STREQUAL appel)
                add_java_run(.${collector} ${collector} "")
            endif()
            add_java_run(.${collector}.verified ${collector} long -XX:+VerifyGC)
        endforeach()
    endforeach()
endforeach()
