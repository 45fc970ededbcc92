# Builds on an installed cloom, or as part of cloom's own tests.
cmake_minimum_required(VERSION 3.25)
project(cloom_examples CXX)
if(PROJECT_IS_TOP_LEVEL)
    find_package(cloom REQUIRED)
endif()

file(GLOB examples CONFIGURE_DEPENDS *.cpp tutorial/*.cpp)
foreach(source ${examples})
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE cloom::cloom cloom::io)
endforeach()
