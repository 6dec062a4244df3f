# One static library for each layer, linked to the layer before it.
file(GLOB jdk_candidates /usr/lib/jvm/java-17-openjdk-* /usr/lib/jvm/java-2[15]-openjdk-*)
find_path(MIDDEN_JDK include/jni.h PATHS ${jdk_candidates} ENV JAVA_HOME NO_DEFAULT_PATH REQUIRED
          DOC "The JDK (17, 21 or 25) to build against, and to run on by default")
pkg_check_modules(FFI REQUIRED IMPORTED_TARGET libffi)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(GMP REQUIRED gmp)
pkg_check_modules(HWLOC REQUIRED hwloc)
pkg_check_modules(UNWIND REQUIRED libunwind)

execute_process(COMMAND git describe --always --abbrev=12 WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                OUTPUT_VARIABLE MIDDEN_COMMIT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD) # It grows whenever the commit changes.
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
endif()
configure_file(base/build.h.in ${PROJECT_BINARY_DIR}/generated/vm/base/build.h)

add_library(midden_vm_headers INTERFACE)
target_include_directories(midden_vm_headers INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)
target_include_directories(midden_vm_headers SYSTEM INTERFACE ${MIDDEN_JDK}/include ${MIDDEN_JDK}/include/linux)
target_link_libraries(midden_vm_headers INTERFACE midden_abi Threads::Threads ${CMAKE_DL_LIBS} m)

set(below midden_vm_headers)
foreach(layer base classfile model library thread code heap instruments runtime loader translate intrinsics interp compiler natives boot)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.c ${layer}/*.h)
    list(FILTER sources EXCLUDE REGEX "/boot/launcher/")
    add_library(midden_${layer} STATIC ${sources})
    target_link_libraries(midden_${layer} PUBLIC ${below})
    set(below midden_${layer})
    list(APPEND layers midden_${layer})
    # A layer's own options and libraries.
    include(${layer}/layer.cmake OPTIONAL)
endforeach()

add_library(jvm SHARED base/fatal.h)
set_target_properties(jvm PROPERTIES LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${MIDDEN_LIBRARY_DIR})
target_link_libraries(jvm PRIVATE -Wl,--whole-archive ${layers} -Wl,--no-whole-archive)
target_link_options(jvm PRIVATE -Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libjvm.map)
if(NOT MIDDEN_SANITIZE)
    target_link_options(jvm PRIVATE -Wl,--no-undefined)
endif()
add_dependencies(midden jvm)
install(TARGETS jvm LIBRARY DESTINATION ${MIDDEN_LIBRARY_DIR})
