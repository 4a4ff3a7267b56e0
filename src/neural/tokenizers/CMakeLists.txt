find_package(simdjson REQUIRED GLOBAL)
interlock_find(icu HEADER unicode/uchar.h LIBRARY icuuc)
interlock_find(sentencepiece HEADER sentencepiece_processor.h LIBRARY sentencepiece)
interlock_layer(tokenizers PUBLIC interlock::base PRIVATE simdjson::simdjson icu sentencepiece)
