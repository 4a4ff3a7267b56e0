# A target of its own, so that it never sees a Torch header: PyTorch ships oneDNN headers that would shadow ours.
interlock_find(dnnl HEADER oneapi/dnnl/dnnl.hpp LIBRARY dnnl)
interlock_find(highway HEADER hwy/highway.h LIBRARY hwy)
interlock_layer(kernels PUBLIC interlock::base PRIVATE dnnl highway)

# Vector code is built for SSE2, AVX2 and AVX-512, or for NEON, and chosen at run time.
target_compile_definitions(interlock_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE)")
