# libFuzzer needs Clang, whatever builds the rest, so each fuzzer is one command. `cmake --build B --target fuzzers`
# makes them; to fuzz for longer than the tests do: B/tests/fuzz/verifier_fuzzer CORPUS B/tests/fuzz/seeds
find_program(MIDDEN_CLANG NAMES clang clang-14)
if(NOT MIDDEN_TESTS OR NOT MIDDEN_CLANG)
    return()
endif()

file(GLOB inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/vm/base/*.[ch] ${PROJECT_SOURCE_DIR}/vm/classfile/*.[ch]
     ${PROJECT_SOURCE_DIR}/vm/loader/verifying/*.[ch])
list(FILTER inputs EXCLUDE REGEX "/(verifier|inference)\\.c$") # these two need the rest of the VM
set(sources ${inputs})
list(FILTER sources INCLUDE REGEX "\\.c$")

add_custom_command(OUTPUT seeds/Seeds.class DEPENDS Seeds.java
                   COMMAND ${MIDDEN_JDK}/bin/javac -g -parameters -encoding UTF-8 -d seeds
                           ${CMAKE_CURRENT_SOURCE_DIR}/Seeds.java)
add_custom_target(fuzzers DEPENDS seeds/Seeds.class parser_fuzzer verifier_fuzzer)
add_test(NAME fuzzers_build COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target fuzzers)
set_tests_properties(fuzzers_build PROPERTIES LABELS long FIXTURES_SETUP fuzzers RUN_SERIAL ON)

foreach(fuzzer parser_fuzzer verifier_fuzzer)
    add_custom_command(OUTPUT ${fuzzer} DEPENDS ${fuzzer}.c ${inputs}
                       COMMAND ${MIDDEN_CLANG} -O1 -g -march=x86-64-v2 -D_GNU_SOURCE -fno-strict-aliasing
                               -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
                               -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
                               -I${PROJECT_SOURCE_DIR} -I${PROJECT_SOURCE_DIR}/include
                               ${CMAKE_CURRENT_SOURCE_DIR}/${fuzzer}.c ${sources} -o ${fuzzer})
    file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${fuzzer}_corpus)
    add_test(NAME ${fuzzer} COMMAND ./${fuzzer} -seed=1 -runs=200000 -timeout=10 ${fuzzer}_corpus seeds)
    set_tests_properties(${fuzzer} PROPERTIES LABELS long FIXTURES_REQUIRED fuzzers)
endforeach()
