# It names no text layer: a program links interlock::text or interlock::ngrams after it.
interlock_find(httplib HEADER httplib.h)
interlock_layer(server PUBLIC interlock::data interlock::store interlock::monitor
                PRIVATE httplib crypto simdjson::simdjson interlock::review)
include(Embed)
interlock_embed(interlock_server FUNCTION review_page_file FOLDER review/page)
