interlock_tests(trace LINK interlock::neural EXCLUDE "probe")
add_dependencies(trace_tests interlock)

add_executable(trace_probe probe.cpp)
target_link_libraries(trace_probe PRIVATE interlock::trace interlock::neural)
set_target_properties(trace_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
