# Finds libtorch in a conda environment, or in a PyTorch wheel whose `torch` folder is on CMAKE_PREFIX_PATH.
# Torch's own package file demands a CUDA toolkit for a CUDA build, which we do not need: we compile no GPU code.
find_path(LibTorch_INCLUDE_DIR ATen/ATen.h)
set(required LibTorch_INCLUDE_DIR)
foreach(name torch torch_cpu c10)
  find_library(LibTorch_${name}_LIBRARY ${name})
  list(APPEND required LibTorch_${name}_LIBRARY)
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibTorch REQUIRED_VARS ${required})

if(LibTorch_FOUND AND NOT TARGET LibTorch::LibTorch)
  add_library(LibTorch::LibTorch INTERFACE IMPORTED)
  target_include_directories(LibTorch::LibTorch INTERFACE ${LibTorch_INCLUDE_DIR})
  # Headers then include only the operators that they use, which saves seconds on every file.
  target_compile_definitions(LibTorch::LibTorch INTERFACE AT_PER_OPERATOR_HEADERS)
  # No symbol of libtorch itself is used, but loading it brings in the CUDA kernels where there are any.
  # The C++ library comes first: a wheel exports its own std::filesystem::remove_all, which crashes.
  target_link_libraries(LibTorch::LibTorch INTERFACE
    "-Wl,--push-state,--no-as-needed,-lstdc++,${LibTorch_torch_LIBRARY},--pop-state"
    ${LibTorch_torch_cpu_LIBRARY} ${LibTorch_c10_LIBRARY})
endif()
