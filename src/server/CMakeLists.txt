# It names no text layer: a program links interlock::text or interlock::ngrams after it.
interlock_find(httplib HEADER httplib.h)
interlock_layer(server PUBLIC interlock::data interlock::store interlock::monitor
                PRIVATE httplib crypto simdjson::simdjson)
