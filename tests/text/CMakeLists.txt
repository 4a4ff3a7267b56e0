if(INTERLOCK_NEURAL)
  interlock_tests(text LINK interlock::neural)
  add_dependencies(text_tests interlock)
endif()
