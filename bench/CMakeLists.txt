cloom_sources(sources *.cpp)
foreach(source ${sources})
    cmake_path(GET source STEM name)
    add_executable(bench_${name} ${source})
    # Their hand-written OpenCL borrows the library's table of functions.
    target_include_directories(bench_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(bench_${name} SYSTEM PRIVATE ${CLOOM_OPENCL_HEADERS})
    target_link_libraries(bench_${name} PRIVATE cloom::cloom fmt::fmt)
endforeach()
