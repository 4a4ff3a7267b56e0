find_package(LibTorch REQUIRED GLOBAL)

if(INTERLOCK_CORE_ONLY)
  interlock_layer(neural PUBLIC interlock::store LibTorch::LibTorch EXCLUDE "^(kernels|tokenizers|media|perception)/|cpu_ops")
  target_compile_definitions(interlock_neural PUBLIC INTERLOCK_CORE_ONLY)
else()
  add_subdirectory(kernels)
  add_subdirectory(media)
  interlock_layer(neural PUBLIC interlock::store interlock::kernels interlock::media LibTorch::LibTorch
                  EXCLUDE "^(kernels|tokenizers|media)/")
endif()
