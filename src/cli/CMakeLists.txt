interlock_find(cli11 HEADER CLI/CLI.hpp)
target_compile_definitions(cli11 INTERFACE CLI11_COMPILE)

interlock_layer(cli PUBLIC cli11 interlock::logic interlock::data interlock::stats interlock::monitor
                EXCLUDE "main\\.cpp|^neural/")

# CLI11 is slow to optimise fully, but not optimised at all it takes half of the time that a command needs to start.
set_source_files_properties(cli11.cpp command.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_executable(interlock main.cpp)
target_link_libraries(interlock PRIVATE interlock::cli)

# Loading libtorch is slow, so the commands that need it live in a second program.
if(INTERLOCK_NEURAL)
  add_executable(interlock-neural neural/main.cpp neural/checkpoints.cpp neural/text_actions.cpp neural/trace_actions.cpp)
  set_target_properties(interlock-neural PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
  target_link_libraries(interlock-neural PRIVATE interlock::cli interlock::text interlock::trace)
  add_dependencies(interlock interlock-neural)
endif()
