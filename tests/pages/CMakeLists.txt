interlock_tests(pages)
