# Modules that exist to test the VM and the checker. They are built as tests/modules/libNAME.so.
function(test_module name)
    add_library(module_${name} MODULE ${ARGN})
    set_target_properties(module_${name} PROPERTIES OUTPUT_NAME ${name}
                                                    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/modules)
    target_link_libraries(module_${name} PRIVATE midden_common)
endfunction()

function(wrapper_module name collector)
    file(GLOB sources ${PROJECT_SOURCE_DIR}/collectors/${collector}/*.c)
    set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS midden_collector=wrapped)
    test_module(${name} ${name}.c ${sources})
endfunction()

wrapper_module(faulty appel)
wrapper_module(read_barrier semispace)
wrapper_module(card_cleaner semispace)
foreach(name past future empty stranger)
    test_module(${name} unfinished.c)
endforeach()
target_compile_definitions(module_past PRIVATE VERSIONS_AHEAD=-1)
target_compile_definitions(module_future PRIVATE VERSIONS_AHEAD=1)
target_compile_definitions(module_empty PRIVATE VERSIONS_AHEAD=0)
target_compile_definitions(module_stranger PRIVATE VERSIONS_AHEAD=0 midden_collector=something_else)

function(expect name code pattern)
    add_test(NAME gc_check_${name} COMMAND ${CMAKE_COMMAND} -DEXIT=${code} "-DEXPECT=${pattern}"
             -P ${CMAKE_CURRENT_SOURCE_DIR}/expect.cmake -- $<TARGET_FILE:midden-gc-check> ${ARGN})
endfunction()

function(expect_fault fault pattern)
    expect(finds_${fault} 2 "${pattern}" $<TARGET_FILE:module_faulty> -XX:Fault=${fault} ${ARGN})
endfunction()

set(shrunk "seed [0-9]+, shrunk from [0-9]+ steps to [0-9][^0-9].*")
expect(passes_a_sound_wrapper 0 " 0 failed" $<TARGET_FILE:module_faulty> --runs 1)
expect_fault(lost_root "${shrunk}the root at .* must point to an object that the collector has kept")
expect_fault(missed_barrier "${shrunk}the slot at offset [0-9]+ of the [^ ]+ at 0x.*card")
expect_fault(copied_twice "${shrunk}reached twice is copied once")
expect_fault(hidden_garbage "garbage that no collection has seen is reported as objects" --only census)
expect_fault(missing_bytes "must report every committed byte")
expect_fault(dirty_memory "new memory is zero")
expect_fault(lost_hash "${shrunk}keeps its identity hash")
expect_fault(strong_weak_roots "${shrunk}a full collection clears each weak edge")
expect_fault(hidden_moves "sets `moves_objects`")
expect_fault(hang "every call returns" --only roots --timeout 1)
expect(finds_missed_barrier_unverified 2 "FAILED" $<TARGET_FILE:module_faulty> -XX:Fault=missed_barrier
       --only random-unverified)
add_test(NAME contract_read_barrier COMMAND midden-gc-check $<TARGET_FILE:module_read_barrier>)
foreach(mode at-stores concurrently)
    add_test(NAME contract_card_cleaner,${mode}
             COMMAND midden-gc-check $<TARGET_FILE:module_card_cleaner> --runs 1 -XX:CleanCards=${mode})
endforeach()
expect(finds_a_card_tested_before_its_store 2 "neither seen by the cleaner" $<TARGET_FILE:module_card_cleaner>
       -XX:+TestCardFirst)

expect(refuses_an_older_abi 1 "built for version 1 of the collector ABI.*rebuild" $<TARGET_FILE:module_past>)
expect(refuses_another_abi 1 "built for version 3 of the collector ABI" $<TARGET_FILE:module_future>)
expect(refuses_an_empty_module 1 "lacks `initialize`" $<TARGET_FILE:module_empty>)
expect(refuses_a_barrier_without_its_table 1 "needs `card_table.groups`" $<TARGET_FILE:module_faulty>
       -XX:Fault=no_card_groups)
expect(refuses_a_barrier_without_its_slow_path 1 "needs `on_write`" $<TARGET_FILE:module_faulty> -XX:Fault=no_slow_path)
expect(refuses_another_library 1 "is not a collector" $<TARGET_FILE:module_stranger>)
expect(refuses_a_text_file 1 "cannot load the collector.*ELF" ${CMAKE_CURRENT_LIST_FILE})
expect(refuses_a_wrong_name 1 "did you mean 'semispace'" semispce)
expect(refuses_a_foreign_flag 1 "SurvivorRatio=2 is no flag" semispace -XX:SurvivorRatio=2)
expect(refuses_a_huge_heap 1 "at most 32g" semispace -Xmx33g)
expect(refuses_a_tiny_heap 1 "at least 1m" semispace -Xmx64k)
expect(refuses_crossed_sizes 1 "above the maximum" semispace -Xms32m -Xmx16m)
expect(refuses_a_full_disk 1 "cannot write events to /dev/full: No space" semispace -XX:GCEvents=/dev/full)
expect(starts_again_for_thread_local_storage 0 "malloc: 1 passed" malloc --only roots)
set_tests_properties(gc_check_starts_again_for_thread_local_storage
                     PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.rtld.optional_static_tls=512)
expect(reads_any_letter_case 0 "semispace: 1 passed" SemiSpace --only Roots)
