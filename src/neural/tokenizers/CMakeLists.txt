find_package(simdjson REQUIRED GLOBAL)
interlock_find(icu HEADER unicode/uchar.h LIBRARY icuuc)
interlock_layer(tokenizers PUBLIC interlock::base PRIVATE simdjson::simdjson icu)
