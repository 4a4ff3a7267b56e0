find_package(Clingo REQUIRED GLOBAL)
interlock_layer(logic PUBLIC interlock::base PRIVATE libclingo utf8proc)

# Its vectors are passed only within the file.
set_source_files_properties(filter/batch.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
