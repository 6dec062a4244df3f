find_library(ZYDIS_LIBRARY Zydis REQUIRED)
target_link_libraries(midden_compiler PRIVATE ${ZYDIS_LIBRARY})
