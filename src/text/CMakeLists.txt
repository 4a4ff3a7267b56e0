interlock_layer(text PUBLIC interlock::logic interlock::data interlock::stats interlock::store interlock::monitor
                PRIVATE interlock::neural interlock::tokenizers utf8proc)

# Its loops over the labels are vectorised only at this level.
set_source_files_properties(scorers/linear.cpp PROPERTIES COMPILE_OPTIONS -O3)
