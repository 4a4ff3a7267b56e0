interlock_tests(review)
add_dependencies(review_tests interlock)
