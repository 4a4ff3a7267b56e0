interlock_layer(monitor PUBLIC interlock::logic interlock::data PRIVATE simdjson::simdjson)
