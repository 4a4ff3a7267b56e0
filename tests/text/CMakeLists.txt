if(INTERLOCK_NEURAL)
  interlock_tests(text LINK interlock::neural EXCLUDE "^review/")
  add_dependencies(text_tests interlock)
endif()
