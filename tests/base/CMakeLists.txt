if(NOT INTERLOCK_CORE_ONLY)
  interlock_tests(base)
endif()
