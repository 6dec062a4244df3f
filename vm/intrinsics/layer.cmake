target_link_libraries(midden_intrinsics PUBLIC PkgConfig::ISAL)
target_compile_options(midden_intrinsics PRIVATE -fno-math-errno $<$<CONFIG:Release>:-O3>)
