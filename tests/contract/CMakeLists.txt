# The contract suite is also a product: midden-gc-check.
add_library(midden_fake_vm STATIC fake_vm.c)
target_link_libraries(midden_fake_vm PUBLIC midden_instruments)
add_executable(midden-gc-check main.c trial.c steps.c shadow.c mutation.c object_scenarios.c reference_scenarios.c
                               memory_scenarios.c thread_scenarios.c concurrent_scenarios.c)
target_link_libraries(midden-gc-check PRIVATE midden_fake_vm)
install(TARGETS midden-gc-check)

# Every collector is checked as it comes, and once more for each line of flags/NAME.txt: those force its rare paths.
get_target_property(names collectors NAMES)
if(MIDDEN_SANITIZE)
    set(patience --timeout 600)
endif()
file(GLOB flag_files CONFIGURE_DEPENDS flags/*.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${flag_files})
foreach(name ${names})
    add_test(NAME contract_${name} COMMAND midden-gc-check ${name} --keep-going ${patience})
    add_test(NAME contract_${name}_long COMMAND midden-gc-check ${name} --seed 100 --runs 20 --steps 30000)
    set_tests_properties(contract_${name}_long PROPERTIES LABELS long)
    if(NOT EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/flags/${name}.txt)
        continue()
    endif()
    file(STRINGS flags/${name}.txt lines REGEX "^-")
    foreach(line ${lines})
        separate_arguments(flags UNIX_COMMAND ${line})
        string(REGEX REPLACE " *-X(X:)?" "," variant ${line})
        add_test(NAME contract_${name}${variant} COMMAND midden-gc-check ${name} --runs 2 ${patience} ${flags})
    endforeach()
endforeach()

if(MIDDEN_TESTS)
    add_subdirectory(modules)
endif()

# The same suite, in a build of its own under each sanitizer; and under ThreadSanitizer, the claims of the collectors
# that have threads.
set(address_undefined_tests ^contract_)
set(thread_tests "^(contract|cms|g1|shenandoah|lxr|parallel)_")
if(MIDDEN_TESTS AND NOT MIDDEN_SANITIZE)
    foreach(sanitizers address,undefined thread)
        string(REPLACE "," "_" name ${sanitizers})
        add_test(NAME contract_under_${name}_sanitizer
                 COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/sanitized/${name}
                         --build-generator ${CMAKE_GENERATOR} --build-noclean
                         --build-target midden-gc-check --build-target collectors --build-target module_read_barrier
                         --build-target module_card_cleaner --build-target module_lingering
                         --build-target shenandoah_test --build-target module_boundary
                         --build-target freelist_test --build-target moving_test --build-target g1_test
                         --build-target lxr_test
                         --build-options -DCMAKE_BUILD_TYPE=Debug -DMIDDEN_SANITIZE=${sanitizers}
                                         -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER}
                         --test-command ${CMAKE_CTEST_COMMAND} -R ${${name}_tests} -LE long --output-on-failure)
        set_tests_properties(contract_under_${name}_sanitizer PROPERTIES LABELS long TIMEOUT 3600)
    endforeach()
endif()

if(MIDDEN_TESTS AND CMOCKA_FOUND)
    add_library(midden_claims STATIC claims.c)
    target_link_libraries(midden_claims PUBLIC midden_fake_vm PkgConfig::CMOCKA)
endif()

# Runs test_CLAIM of a program that is built on claims.h, once for each collector. The remaining arguments are flags.
function(collector_claim program claim collectors)
    list(JOIN ARGN "," flags)
    foreach(name ${collectors})
        add_test(NAME ${name}_${claim},${flags} COMMAND ${program} $<TARGET_FILE:gc_${name}> test_${claim} ${ARGN})
        set_tests_properties(${name}_${claim},${flags} PROPERTIES TIMEOUT 120
                             ENVIRONMENT GLIBC_TUNABLES=glibc.rtld.optional_static_tls=8192)
    endforeach()
endfunction()
