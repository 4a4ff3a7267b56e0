interlock_tests(data LINK libzip)
