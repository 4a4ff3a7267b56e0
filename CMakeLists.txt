cmake_minimum_required(VERSION 3.25)
project(interlock VERSION 0.1.0 LANGUAGES CXX)

option(INTERLOCK_NEURAL "Build the layers that need libtorch" ON)
option(INTERLOCK_MPI "Build training over MPI" OFF)
option(INTERLOCK_TESTS "Build the tests and benchmarks" OFF)
option(INTERLOCK_CORE_ONLY "Build only the encoders and the training loop, from libtorch and header-only libraries" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Layers)

# Each layer depends only on those before it.
if(INTERLOCK_CORE_ONLY)
  set(layers base store neural)
elseif(INTERLOCK_NEURAL)
  set(layers base logic data stats store monitor neural/tokenizers neural text trace cli)
else()
  set(layers base logic data stats store monitor neural/tokenizers text cli)
endif()
foreach(layer IN LISTS layers)
  add_subdirectory(src/${layer})
endforeach()

if(INTERLOCK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
