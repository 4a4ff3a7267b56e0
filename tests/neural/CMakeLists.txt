set(excluded "^tokenizers/|probe")
if(INTERLOCK_CORE_ONLY)
  string(APPEND excluded "|kernels_test")
endif()
interlock_tests(neural EXCLUDE ${excluded})

add_executable(encoder_probe encoder_probe.cpp)
target_link_libraries(encoder_probe PRIVATE interlock::neural)
set_target_properties(encoder_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
