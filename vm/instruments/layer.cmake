target_link_libraries(midden_instruments PRIVATE PkgConfig::ISAL)
