interlock_find(cli11 HEADER CLI/CLI.hpp)
target_compile_definitions(cli11 INTERFACE CLI11_COMPILE)

interlock_layer(cli PUBLIC cli11 interlock::logic interlock::data interlock::stats interlock::monitor interlock::pages
                EXCLUDE "^(programs|models)/")

# CLI11 is slow to optimise fully, but not optimised at all it takes half of the time that a command needs to start.
set_source_files_properties(cli11.cpp command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(interlock programs/interlock.cpp)
target_link_libraries(interlock PRIVATE interlock::cli)

# Libraries take time to load, libtorch most of all. So `interlock` hands a command that needs a model over to the
# program in libexec that links just enough for it.
add_library(interlock_text_actions OBJECT models/checkpoints.cpp models/text_actions.cpp)
target_sources(interlock_text_actions PRIVATE models/analysis_actions.cpp models/compare_action.cpp models/text_input.cpp)
target_link_libraries(interlock_text_actions PUBLIC interlock::cli)

function(interlock_helper name)
  add_executable(interlock-${name} programs/${name}.cpp)
  set_target_properties(interlock-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  target_link_libraries(interlock-${name} PRIVATE interlock_text_actions ${ARGN})
  add_dependencies(interlock interlock-${name})
  set_property(GLOBAL APPEND PROPERTY INTERLOCK_HELPERS interlock-${name})
endfunction()

interlock_helper(ngrams interlock::ngrams)
interlock_helper(review interlock::ngrams interlock::review)
if(INTERLOCK_NEURAL)
  interlock_helper(neural interlock::text interlock::trace)
  target_sources(interlock-neural PRIVATE models/trace_actions.cpp models/export_action.cpp)
endif()

add_library(interlock_serve_action OBJECT models/serve_action.cpp)
target_link_libraries(interlock_serve_action PUBLIC interlock::cli interlock::server)
interlock_helper(serve interlock_serve_action interlock::server interlock::ngrams)
if(INTERLOCK_NEURAL)
  interlock_helper(serve-neural interlock_serve_action interlock::server interlock::text interlock::trace)
endif()

if(INTERLOCK_NEURAL AND INTERLOCK_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  interlock_helper(mpi interlock::text MPI::MPI_CXX)
endif()
