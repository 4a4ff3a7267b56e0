interlock_tests(server LINK interlock::ngrams)
