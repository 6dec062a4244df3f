if(NOT MIDDEN_TESTS OR NOT CMOCKA_FOUND)
    return()
endif()
foreach(program moving_test g1_test lxr_test shenandoah_test)
    add_executable(${program} ${program}.c)
    set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(${program} PRIVATE midden_claims)
endforeach()

set(generational appel parallel)
foreach(threshold 0 3 15)
    collector_claim(moving_test object_is_promoted_after_its_threshold "${generational}" MaxTenuringThreshold=${threshold})
endforeach()
collector_claim(moving_test crowded_survivors_are_promoted_early "${generational}" Tenuring=adaptive)
collector_claim(moving_test large_object_starts_old "${generational}" PretenureSizeThreshold=1k)
collector_claim(moving_test object_starts_in_eden_if_it_fits "${generational};cms" NewRatio=3)
collector_claim(moving_test object_starts_in_eden_if_it_fits appel NewRatio=3 PretenureSizeThreshold=100m)
collector_claim(moving_test collection_usage_follows_the_pauses_that_collect_a_space "${generational};cms;g1"
                MaxTenuringThreshold=1)
collector_claim(moving_test collection_usage_outlasts_a_concurrent_cycle cms MaxTenuringThreshold=0
                CMSInitiatingOccupancyFraction=0)
collector_claim(moving_test collection_usage_outlasts_a_concurrent_cycle g1 MaxTenuringThreshold=0
                InitiatingHeapOccupancyPercent=0)
collector_claim(moving_test failed_promotion_loses_nothing "${generational};genimmix" NewRatio=1)
collector_claim(moving_test wide_graph_is_copied_exactly_once "${generational};genimmix" SurvivorRatio=1)
collector_claim(moving_test wide_graph_is_copied_exactly_once parallel SurvivorRatio=1 ParallelGCThreads=7)
collector_claim(moving_test wide_graph_is_copied_exactly_once "${generational}" SurvivorRatio=1 MarkStackSize=8)
collector_claim(moving_test compaction_keeps_order_and_leaves_no_holes "markcompact;appel" MarkStackSize=64k)
collector_claim(moving_test compaction_keeps_order_and_leaves_no_holes parallel ParallelGCThreads=7)
collector_claim(moving_test full_collection_leaves_old_objects_in_place genimmix MaxTenuringThreshold=0)
collector_claim(moving_test live_objects_can_fill_both_generations "appel;genimmix" NewRatio=1)
collector_claim(moving_test heap_grows_and_shrinks_back "semispace;markcompact;g1;lxr;${generational}" InitialHeapSize=2m)
collector_claim(moving_test heap_grows_and_shrinks_back genimmix InitialHeapSize=3m) # Its old generation is whole blocks.

collector_claim(moving_test object_is_promoted_after_its_threshold g1 MaxTenuringThreshold=3)
collector_claim(g1_test young_size_is_fixed g1 NewSize=3m MaxNewSize=3m)
collector_claim(g1_test pause_goal_bounds_the_young_size g1 MaxGCPauseMillis=5)
collector_claim(g1_test store_without_its_barrier_breaks_a_rule g1 InitiatingHeapOccupancyPercent=100)
collector_claim(g1_test remark_clears_references_and_unloads_classes g1 InitiatingHeapOccupancyPercent=0)
collector_claim(g1_test half_a_region_is_humongous g1 G1HeapRegionSize=128k)
collector_claim(g1_test humongous_array_dies_young_unless_an_old_object_has_it g1 InitiatingHeapOccupancyPercent=100)
collector_claim(g1_test full_collection_closes_gaps_between_humongous_objects g1 ParallelGCThreads=3)
collector_claim(g1_test mixed_collections_evacuate_only_the_regions_with_garbage g1 InitiatingHeapOccupancyPercent=0
                G1HeapWastePercent=0 G1MixedGCCountTarget=1 MaxTenuringThreshold=0)
collector_claim(g1_test remark_frees_regions_that_are_all_garbage g1 InitiatingHeapOccupancyPercent=0)
collector_claim(g1_test failed_evacuation_loses_nothing g1 G1MaxNewSizePercent=90)

# With so long a delay, no cycle degenerates however busy the machine is.
set(patient ShenandoahPacingMaxDelay=100000)
foreach(claim objects_move_between_pauses a_cycle_clears_references_and_unloads_classes a_critical_region_delays_no_cycle
              a_requested_cycle_unloads_classes_outside_its_pauses)
    collector_claim(shenandoah_test ${claim} shenandoah ${patient})
endforeach()
collector_claim(shenandoah_test a_late_cycle_paces_the_mutator shenandoah ${patient} InitiatingHeapOccupancyPercent=100)
collector_claim(shenandoah_test a_late_cycle_degenerates_without_pacing shenandoah -ShenandoahPacing
                InitiatingHeapOccupancyPercent=100)
collector_claim(shenandoah_test the_reserve_is_released_once_the_copies_are_made shenandoah -ShenandoahPacing
                ShenandoahRegionSize=128k InitiatingHeapOccupancyPercent=30)
collector_claim(shenandoah_test failed_evacuation_loses_nothing shenandoah ${patient} +ShenandoahOOMDuringEvacALot)
foreach(claim young_garbage_is_never_counted stores_into_one_slot_are_coalesced
              counting_frees_mature_objects_without_a_trace young_referent_is_cleared_by_the_next_pause
              store_without_its_barrier_breaks_a_rule a_trace_starts_on_request)
    collector_claim(lxr_test ${claim} lxr InitiatingHeapOccupancyPercent=100 LXRSurvivorLimit=24m)
endforeach()
foreach(claim trace_frees_cycles_and_stuck_objects remark_clears_references_and_unloads_classes
              remark_evacuates_sparse_blocks objects_that_move_between_boxes_during_traces_survive)
    collector_claim(lxr_test ${claim} lxr InitiatingHeapOccupancyPercent=0)
endforeach()
