add_executable(encoder_bench encoder_bench.cpp)
target_link_libraries(encoder_bench PRIVATE interlock::neural)
set_target_properties(encoder_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)
