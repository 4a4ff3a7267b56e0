interlock_find(cli11 HEADER CLI/CLI.hpp)
target_compile_definitions(cli11 INTERFACE CLI11_COMPILE)

interlock_layer(cli PUBLIC cli11 interlock::base EXCLUDE "main\\.cpp|^neural/")
foreach(layer logic data stats store)
  if(TARGET interlock::${layer})
    target_link_libraries(interlock_cli PUBLIC interlock::${layer})
  endif()
endforeach()

# Parsing a command line is no hot path, and CLI11 is slow to optimise.
set_source_files_properties(cli11.cpp command.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_executable(interlock main.cpp)
target_link_libraries(interlock PRIVATE interlock::cli)
