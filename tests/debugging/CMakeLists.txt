primer_python_tests()
