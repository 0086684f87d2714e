mir_discover_tests(rules TEST_PREFIX "the rules/")
