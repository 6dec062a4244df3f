# Whole programs against HotSpot: the applications, and the soak. See test_soak.py for how long that takes.
midden_python_test(applications test_applications.py)
foreach(collector ${MIDDEN_TESTED_COLLECTORS})
    midden_python_test(soak.${collector} test_soak.py -k "tight and ${collector}")
    set_tests_properties(soak.${collector} PROPERTIES LABELS long TIMEOUT 7200)
endforeach()
midden_python_test(soak.native_memory test_soak.py -k native_memory)
# The cost starts it first, so that the other tests run during its hour.
set_tests_properties(soak.native_memory PROPERTIES LABELS long TIMEOUT 7200 COST 3600)
