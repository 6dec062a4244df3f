file(GLOB_RECURSE common_sources CONFIGURE_DEPENDS common/*.c)
add_library(midden_common STATIC ${common_sources})
target_include_directories(midden_common PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
                                                $<INSTALL_INTERFACE:include/midden/kit>)
target_link_libraries(midden_common PUBLIC midden_abi midden_policies Threads::Threads)
target_compile_definitions(midden_common PUBLIC $<BUILD_INTERFACE:$<$<CONFIG:Debug>:MIDDEN_ASSERTIONS>>)
add_library(midden::common ALIAS midden_common)
set_target_properties(midden_common PROPERTIES EXPORT_NAME common)
install(TARGETS midden_common EXPORT midden-targets ARCHIVE DESTINATION ${MIDDEN_LIBRARY_DIR})
install(DIRECTORY common DESTINATION include/midden/kit FILES_MATCHING PATTERN "*.h")
install(DIRECTORY immix DESTINATION share/doc/midden/collectors) # docs/examples/immix builds it with the kit.

# Every other folder NAME is a module: the target gc_NAME, built as libNAME.so. A CMakeLists.txt in the folder may add
# to that target. The target `collectors` builds them all, and its property NAMES lists them.
add_custom_target(collectors)
file(GLOB module_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.c)
list(TRANSFORM module_sources REPLACE "/.*" "" OUTPUT_VARIABLE names)
list(REMOVE_DUPLICATES names)
list(REMOVE_ITEM names common)
set_target_properties(collectors PROPERTIES NAMES "${names}")
foreach(name ${names})
    set(sources ${module_sources})
    list(FILTER sources INCLUDE REGEX "^${name}/")
    midden_add_module(gc_${name} ${sources})
    set_target_properties(gc_${name} PROPERTIES OUTPUT_NAME ${name}
                                                LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${MIDDEN_COLLECTOR_DIR})
    install(TARGETS gc_${name} LIBRARY DESTINATION ${MIDDEN_COLLECTOR_DIR})
    add_dependencies(collectors gc_${name})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/CMakeLists.txt)
        add_subdirectory(${name})
    endif()
endforeach()
