wagner_test(comm wagner_comm wagner_run)
foreach(ranks 2 3)
  add_test(NAME comm_${ranks}_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
           $<TARGET_FILE:test_comm> --gtest_brief=1)
endforeach()
set_tests_properties(comm comm_2_ranks comm_3_ranks PROPERTIES TIMEOUT 120)

# tests/e2e/test_ranks.py watches it end.
add_executable(test_ending ending.main.cpp)
target_link_libraries(test_ending PRIVATE wagner_comm)
