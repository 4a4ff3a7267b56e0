interlock_tests(stats)
