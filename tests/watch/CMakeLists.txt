midden_python_test(watch)
