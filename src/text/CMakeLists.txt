# interlock::ngrams is interlock::text without transformers, and so without libtorch.
set(needs interlock::logic interlock::data interlock::stats interlock::store interlock::monitor)
set(transformers export.cpp scorers/transformer.cpp recipes/fine_tune.cpp recipes/inherited_head.cpp recipes/plan.cpp)

interlock_sources(common)
list(REMOVE_ITEM common ${transformers} without_transformers.cpp)
list(FILTER common EXCLUDE REGEX "^review/")
add_library(interlock_text_objects OBJECT ${common})
target_link_libraries(interlock_text_objects PRIVATE ${needs} utf8proc boost_headers)

interlock_layer(ngrams SOURCES $<TARGET_OBJECTS:interlock_text_objects> without_transformers.cpp
                PUBLIC ${needs} PRIVATE utf8proc)
if(INTERLOCK_NEURAL)
  interlock_layer(text SOURCES $<TARGET_OBJECTS:interlock_text_objects> ${transformers}
                  PUBLIC ${needs} PRIVATE interlock::neural interlock::tokenizers utf8proc)
endif()

# Their loops over labels and bytes are vectorised only at this level.
set_source_files_properties(scorers/linear.cpp scorers/ngrams.cpp PROPERTIES COMPILE_OPTIONS -O3)
