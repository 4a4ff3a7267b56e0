interlock_tests(trace LINK interlock::neural)
add_dependencies(trace_tests interlock)
