find_package(GTest REQUIRED)

cloom_sources(sources *.cpp)
add_executable(cloom_tests ${sources})
target_include_directories(cloom_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(cloom_tests PRIVATE cloom::io fmt::fmt GTest::gtest_main)
add_test(NAME cloom_tests COMMAND cloom_tests)

add_library(mock_driver MODULE mock/driver.cpp mock/devices.cpp)
target_include_directories(mock_driver SYSTEM PRIVATE ${CLOOM_OPENCL_HEADERS})
target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT mock/vendors/mock.icd CONTENT "$<TARGET_FILE:mock_driver>\n")
