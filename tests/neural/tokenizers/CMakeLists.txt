interlock_tests(tokenizers EXCLUDE "probe")

add_executable(tokenizer_probe probe.cpp)
set_target_properties(tokenizer_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
target_link_libraries(tokenizer_probe PRIVATE interlock::tokenizers)
