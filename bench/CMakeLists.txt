set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bench)

if(INTERLOCK_NEURAL)
  add_executable(encoder_bench encoder_bench.cpp)
  target_link_libraries(encoder_bench PRIVATE interlock::neural)
endif()

if(NOT INTERLOCK_CORE_ONLY)
  add_executable(library_bench library_bench.cpp)
  target_link_libraries(library_bench PRIVATE interlock::ngrams interlock::tokenizers)
endif()
