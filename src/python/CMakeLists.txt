# The Python package, laid out in the build's python/ folder as it is installed. _logic loads no libtorch.
if(NOT INTERLOCK_NEURAL)
  message(FATAL_ERROR "INTERLOCK_BINDINGS needs INTERLOCK_NEURAL")
endif()
find_package(Python 3.12 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
set(package ${PROJECT_BINARY_DIR}/python/interlock)

function(interlock_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINK")
  nanobind_add_module(${name} NB_SUPPRESS_WARNINGS ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE simdjson::simdjson ${arg_LINK})
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/../../..)
  nanobind_add_stub(${name}_stub MODULE ${name} OUTPUT ${package}/${name}.pyi PYTHON_PATH ${package} DEPENDS ${name})
endfunction()

interlock_module(_logic SOURCES convert.cpp decoding.cpp logic_module.cpp rules_binding.cpp temporal_binding.cpp
                 LINK interlock::monitor)
interlock_module(_neural SOURCES convert.cpp decoding.cpp neural_module.cpp torch_classes.cpp
                 LINK interlock::text interlock::trace interlock::neural)
# nanobind's own sources are not held to our warnings.
target_compile_options(nanobind-static PRIVATE -w)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/python/interlock
     ${PROJECT_SOURCE_DIR}/python/interlock/*.py ${PROJECT_SOURCE_DIR}/python/interlock/py.typed)
foreach(source IN LISTS sources)
  configure_file(${PROJECT_SOURCE_DIR}/python/interlock/${source} ${package}/${source} COPYONLY)
endforeach()

set(writer ${PROJECT_SOURCE_DIR}/python/write_options.py)
add_custom_command(OUTPUT ${package}/_options.py COMMAND ${Python_EXECUTABLE} ${writer} ${package}
                   DEPENDS _logic _neural ${writer})
add_custom_target(interlock_python ALL DEPENDS ${package}/_options.py _logic_stub _neural_stub)

set(INTERLOCK_SITE_PACKAGES lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages
    CACHE STRING "Where the Python package is installed")
install(DIRECTORY ${package} DESTINATION ${INTERLOCK_SITE_PACKAGES} COMPONENT python USE_SOURCE_PERMISSIONS
        PATTERN __pycache__ EXCLUDE)
