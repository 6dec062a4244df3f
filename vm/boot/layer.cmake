target_include_directories(midden_boot SYSTEM PRIVATE ${UNWIND_INCLUDE_DIRS})

add_executable(midden boot/launcher/main.c boot/address_space.c boot/arguments.c boot/java_home.c library/release.c)
set_target_properties(midden PROPERTIES ENABLE_EXPORTS ON) # See second_start.h.
target_link_libraries(midden PRIVATE midden_base)
install(TARGETS midden RUNTIME DESTINATION bin)
