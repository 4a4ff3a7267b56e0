interlock_tests(monitor EXCLUDE "probe")

add_executable(predicates_probe predicates_probe.cpp)
set_target_properties(predicates_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(predicates_probe PRIVATE interlock::monitor)
add_dependencies(monitor_tests interlock)
