# Programs written for earlier releases, built on the current headers.
add_executable(released_tests interface_test.cpp operator_calls.cpp)
target_link_libraries(released_tests PRIVATE cloom::io cloom::vision GTest::gtest_main)

cloom_sources(examples examples/*/*.cpp examples/*/*/*.cpp)
foreach(source ${examples})
    # test_results.py finds the program by this name.
    string(MAKE_C_IDENTIFIER released/${source} target)
    if(NOT source MATCHES "/opencv/")
        add_executable(${target} ${source})
        target_link_libraries(${target} PRIVATE cloom::cloom cloom::io)
    elseif(CLOOM_OPENCV_HEADERS)
        add_executable(${target} ${source} opencv_calls.cpp)
        target_include_directories(${target} SYSTEM PRIVATE ${CLOOM_OPENCV_HEADERS})
        target_link_libraries(${target} PRIVATE cloom::cloom ${CLOOM_OPENCV_CORE} ${CLOOM_OPENCV_IMGPROC})
    endif()
endforeach()
