find_package(simdjson REQUIRED GLOBAL)
interlock_find(iconv HEADER iconv.h LIBRARY iconv)
interlock_layer(data PUBLIC interlock::base PRIVATE simdjson::simdjson iconv)
