# interlock_embed(target FUNCTION name FOLDER folder)
# Compiles the files of a folder into the target, which declares and calls
#   std::optional<std::string_view> interlock::name(std::string_view file);
# to get the bytes of one by its name inside the folder. This file is also the script that writes the source.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(interlock_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;FOLDER" "")
    cmake_path(ABSOLUTE_PATH arg_FOLDER)
    file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${arg_FOLDER}/*)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp)
    add_custom_command(OUTPUT ${source} DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DNAME=${arg_FUNCTION} -DFOLDER=${arg_FOLDER} -DSOURCE=${source}
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${source})
  endfunction()
  return()
endif()

file(GLOB files LIST_DIRECTORIES false RELATIVE ${FOLDER} ${FOLDER}/*)
set(cases "")
foreach(name IN LISTS files)
  file(READ ${FOLDER}/${name} bytes HEX)
  file(SIZE ${FOLDER}/${name} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND cases "  if (file == \"${name}\") return std::string_view(\"${bytes}\", ${size});\n")
endforeach()
file(WRITE ${SOURCE} "#include <optional>\n#include <string_view>\nnamespace interlock {\n"
  "std::optional<std::string_view> ${NAME}(std::string_view file) {\n${cases}  return std::nullopt;\n}\n}\n")
