# A wheel bundles no library. It is built with the compiler and the libraries of its Python's conda environment.
execute_process(COMMAND ${Python_EXECUTABLE} -c "import sys; print(sys.base_prefix, end='')"
                OUTPUT_VARIABLE environment COMMAND_ERROR_IS_FATAL ANY)
set(compiler ${environment}/bin/x86_64-conda-linux-gnu-g++)
file(GLOB libtorch ${environment}/conda-meta/libtorch-*.json)
file(GLOB clingo ${environment}/conda-meta/clingo-*.json)
if(NOT libtorch OR NOT clingo OR NOT EXISTS ${compiler})
  message(FATAL_ERROR
    "Interlock's wheel is built and used inside its conda environment, and ${Python_EXECUTABLE} is not of one. "
    "In a checkout of Interlock, make the environment and install there:\n"
    "  micromamba create --name interlock --file environment.yml\n"
    "  micromamba run --name interlock pip install --no-build-isolation .\n")
endif()
set(CMAKE_CXX_COMPILER ${compiler} CACHE FILEPATH "")
list(PREPEND CMAKE_PREFIX_PATH ${environment})
if(EXISTS ${environment}/bin/ccache)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${environment}/bin/ccache CACHE FILEPATH "")
endif()
