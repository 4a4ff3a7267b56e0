interlock_tests(logic)
