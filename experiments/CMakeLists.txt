# midden-lab. The first python3 on the PATH may not be the one that has Debian's packages, so each is asked.
set(lab_imports "import tomllib, jinja2, numpy, scipy, tqdm, ujson")
if(NOT MIDDEN_PYTHON)
    string(REPLACE ":" ";" folders "/usr/bin:$ENV{PATH}")
    foreach(folder ${folders})
        execute_process(COMMAND ${folder}/python3 -I -c "${lab_imports}; import sys; print(sys.executable)"
                        OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
        if(python)
            set(MIDDEN_PYTHON ${python} CACHE FILEPATH "The Python that runs midden-lab" FORCE)
            break()
        endif()
    endforeach()
endif()
if(NOT MIDDEN_PYTHON)
    message(STATUS "midden-lab will need python3-numpy, python3-scipy, python3-jinja2, python3-tqdm and python3-ujson")
    set(MIDDEN_PYTHON /usr/bin/python3)
endif()

configure_file(midden-lab.in ${PROJECT_BINARY_DIR}/bin/midden-lab @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/midden-lab DESTINATION bin)

# The jar that the lab adds to every run. Its strings are joined without invokedynamic, which loads hundreds of classes.
file(GLOB_RECURSE marks_sources CONFIGURE_DEPENDS marks/*.java)
set(marks_jar ${PROJECT_BINARY_DIR}/share/midden/marks.jar)
add_custom_command(OUTPUT ${marks_jar} DEPENDS ${marks_sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf marks
    COMMAND ${MIDDEN_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 --release 17 -XDstringConcat=inline -d marks ${marks_sources}
    COMMAND ${MIDDEN_JDK}/bin/jar --create --no-compress --no-manifest --file ${marks_jar} -C marks .)
add_custom_target(marks ALL DEPENDS ${marks_jar})
add_dependencies(midden marks)
install(FILES ${marks_jar} DESTINATION share/midden)

# The lessons keep the names of their locals.
file(GLOB lesson_sources CONFIGURE_DEPENDS lessons/*.java)
set(lessons_jar ${PROJECT_BINARY_DIR}/share/midden/lessons.jar)
add_custom_command(OUTPUT ${lessons_jar} DEPENDS ${lesson_sources} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -rf lessons
    COMMAND ${MIDDEN_JDK}/bin/javac -J-XX:TieredStopAtLevel=1 --release 17 -g -d lessons ${lesson_sources}
    COMMAND ${MIDDEN_JDK}/bin/jar --create --no-compress --no-manifest --file ${lessons_jar} -C lessons .)
add_custom_target(lesson_classes ALL DEPENDS ${lessons_jar})
install(FILES ${lessons_jar} DESTINATION share/midden)

# Installs a folder of the source, and links to it from the same place in the build folder.
function(lab_folder source destination)
    get_filename_component(name ${source} NAME)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${destination})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination}/${name} SYMBOLIC)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/${source} DESTINATION ${destination} ${ARGN})
endfunction()

lab_folder(experiments/midden_lab ${MIDDEN_LIBRARY_DIR}/python PATTERN __pycache__ EXCLUDE)
lab_folder(experiments/lessons share/midden)
lab_folder(experiments/studies share/midden)
lab_folder(experiments/workloads share/midden)
lab_folder(plots share/midden REGEX "/plots/figures$" EXCLUDE)
