# Everything that Interlock is built with and runs on. `./run` creates it.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=15.2
  - cmake=4.4.3
  - ninja=1.13.2
  - ccache=4.14
  - libtorch=2.14.1=cpu_mkl*
  - onednn=3.13.4=omp*
  - libhwy=1.4.0
  - clingo=5.8.2
  - libcurl=8.23
  - openssl=3.6
  - libutf8proc=2.11.3
  - icu=78.3
  - libiconv=1.18
  - libzip=1.12.1
  - pugixml=1.15
  - yaml-cpp=0.8.0
  - xxhash=0.8.3
  - simdjson=4.6.11
  - nlohmann_json=3.12.0
  - fmt=12.1
  - cli11=2.7.2
  - doctest=2.5.2
  - cpp-httplib=0.43.2
