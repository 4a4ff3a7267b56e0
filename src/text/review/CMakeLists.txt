# It knows a model only as a Coder, so it needs neither interlock::text nor libtorch.
interlock_find(sqlite HEADER sqlite3.h LIBRARY sqlite3)
interlock_layer(review PUBLIC interlock::logic interlock::data PRIVATE sqlite)
