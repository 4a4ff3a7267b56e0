interlock_tests(monitor)
