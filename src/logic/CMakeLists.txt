find_package(Clingo REQUIRED GLOBAL)
interlock_layer(logic PUBLIC interlock::base PRIVATE libclingo utf8proc)
