find_package(GTest REQUIRED)

cloom_sources(sources *.cpp)
add_executable(cloom_tests ${sources})
target_include_directories(cloom_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cloom_tests PRIVATE cloom::io fmt::fmt GTest::gtest_main)
add_test(NAME cloom_tests COMMAND cloom_tests)
