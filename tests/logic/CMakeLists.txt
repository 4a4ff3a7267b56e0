interlock_tests(logic EXCLUDE "probe")

add_executable(automaton_probe automaton_probe.cpp)
set_target_properties(automaton_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(automaton_probe PRIVATE interlock::logic)
