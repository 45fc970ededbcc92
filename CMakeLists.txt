cmake_minimum_required(VERSION 3.25)
project(cloom VERSION 0.2.0 DESCRIPTION "Fused image and array pipelines on any OpenCL device" LANGUAGES CXX)

option(CLOOM_IO "Build cloom::io, which reads and writes files" ON)
option(CLOOM_VISION "Build cloom::vision: features, motion, stereo and denoising" ON)
include(CMakeDependentOption)
cmake_dependent_option(CLOOM_COMMAND "Build the cloom command, which needs CLI11 and nlohmann-json"
                       ${PROJECT_IS_TOP_LEVEL} "CLOOM_IO;CLOOM_VISION" OFF)
option(CLOOM_INSTALL "Add the rules for cmake --install and cpack" ${PROJECT_IS_TOP_LEVEL})
option(CLOOM_PYTHON "Build the Python module, which needs nanobind" OFF)
option(CLOOM_JAVA "Build the Java binding, which needs a JDK or the NDK" OFF)
option(CLOOM_TESTS "Build the tests, which need GoogleTest" OFF)
option(CLOOM_FUZZ "Build the fuzzers, which need clang" OFF)

set(CLOOM_HEADERS "" CACHE PATH "For another system: a folder with CL/, fmt/ and, for the command, CLI/ and nlohmann/")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
if(WIN32)
    add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _CRT_SECURE_NO_WARNINGS)
endif()
if(MSVC)
    add_compile_options(/utf-8 /bigobj /Zc:preprocessor)
else()
    # Tables worked out on the host must not depend on whether the processor has a fused multiply-add.
    add_compile_options(-Wall -Wextra -ffp-contract=off)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC 12 gives two inside its own std::string, and on Arm tells of a change in GCC 7.
    add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-psabi)
endif()

include(GNUInstallDirs)
find_package(Threads REQUIRED)
if(CLOOM_HEADERS)
    foreach(target fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
        add_library(${target} INTERFACE IMPORTED)
        target_include_directories(${target} INTERFACE ${CLOOM_HEADERS})
    endforeach()
    target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
    set(CLOOM_OPENCL_HEADERS ${CLOOM_HEADERS})
else()
    find_package(fmt REQUIRED)
    find_path(CLOOM_OPENCL_HEADERS CL/cl.h REQUIRED DOC "The folder of the Khronos OpenCL headers")
endif()

function(cloom_sources variable)
    file(GLOB ${variable} CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
    return(PROPAGATE ${variable})
endfunction()

# A file is far shorter than the headers that it includes, so those of one folder compile together. Clang's analyser
# looks into included sources only under the name UnifiedSource.
function(cloom_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(files ${target} SOURCES)
    foreach(file ${files})
        if(file MATCHES "^(cli|ops|src|vision)/")
            cmake_path(GET file PARENT_PATH folder)
            string(REGEX REPLACE "/internal$" "" folder ${folder})
            string(REGEX REPLACE "^(vision|src/backend|src/record|src/lower)/.*" "\\1" folder ${folder})
            string(MAKE_C_IDENTIFIER ${folder} folder)
            set_source_files_properties(${file} PROPERTIES UNITY_GROUP UnifiedSource_${folder})
        endif()
    endforeach()
endfunction()

# The generator reads operator headers with the library's own parser.
cloom_sources(schema_sources src/base/*.cpp src/opdef/*.cpp)
add_library(cloom_schema OBJECT ${schema_sources})
cloom_compile_by_folder(cloom_schema)
target_include_directories(cloom_schema PUBLIC include src)
target_link_libraries(cloom_schema PUBLIC fmt::fmt ${CMAKE_DL_LIBS})
if(CMAKE_CROSSCOMPILING)
    # It must run on this machine, so this machine's own compiler builds it.
    include(ExternalProject)
    set(generator ${PROJECT_BINARY_DIR}/host/tools/cloom_generate${CMAKE_HOST_EXECUTABLE_SUFFIX})
    ExternalProject_Add(cloom_generate
        SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${PROJECT_BINARY_DIR}/host
        CMAKE_ARGS -DCMAKE_BUILD_TYPE=None -DCLOOM_IO=OFF -DCLOOM_INSTALL=OFF -DCLOOM_HEADERS=${CLOOM_HEADERS}
                   -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
        BUILD_COMMAND ${CMAKE_COMMAND} --build . --target cloom_generate
        BUILD_ALWAYS ON BUILD_BYPRODUCTS ${generator} INSTALL_COMMAND "")
else()
    set(generator cloom_generate)
    add_executable(cloom_generate cmake/generate.cpp)
    target_link_libraries(cloom_generate PRIVATE cloom_schema)
    set_target_properties(cloom_generate PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
endif()

set(generated ${PROJECT_BINARY_DIR}/generated)
function(cloom_read_headers library outputs)
    cloom_sources(embedded ${ARGN})
    list(FILTER embedded EXCLUDE REGEX "/internal/.*cpp$")
    list(TRANSFORM outputs PREPEND ${generated}/)
    add_custom_command(
        OUTPUT ${outputs}
        COMMAND ${generator} ${library} ${generated} ${embedded}
        DEPENDS ${generator} ${embedded}
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMENT "Reading the headers of the ${library} operators")
    # The typed functions only pass arguments on.
    list(GET outputs 0 source)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU,Clang>:-Og>)
endfunction()

cloom_read_headers(core "core.cpp;primitives.hpp;include/cloom/ops.hpp" ops/*/*.cl ops/*/*.cpp
                   ops/*/internal/*.cl src/lower/*.cl src/lower/*/*.cl)
cloom_sources(sources src/graph/*.cpp src/plan/*.cpp src/ir/*.cpp src/lower/*.cpp src/lower/*/*.cpp src/codegen/*.cpp
              src/backend/opencl/*.cpp src/backend/opencl/*/*.cpp src/memory/*.cpp src/record/*.cpp src/record/*/*.cpp src/api/*.cpp
              src/api/*/*.cpp src/interop/*.cpp ops/*/*.cpp ops/*/internal/*.cpp)
add_library(cloom ${sources} ${generated}/core.cpp $<TARGET_OBJECTS:cloom_schema>)
cloom_compile_by_folder(cloom)
add_library(cloom::cloom ALIAS cloom)
target_compile_features(cloom PUBLIC cxx_std_20)
target_compile_definitions(cloom PRIVATE CLOOM_VERSION="${PROJECT_VERSION}")
target_include_directories(cloom
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${generated}/include>
    PRIVATE src ops ${generated})
target_include_directories(cloom SYSTEM PRIVATE ${CLOOM_OPENCL_HEADERS})
target_link_libraries(cloom PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
set(installed cloom)

if(CLOOM_VISION)
    cloom_read_headers(vision "vision.cpp;vision_primitives.hpp;include/cloom/vision.hpp" vision/*/*.cl vision/*/*.cpp
                       vision/*/internal/*.cl)
    cloom_sources(sources vision/*/*.cpp)
    add_library(cloom_vision ${sources} ${generated}/vision.cpp)
    add_library(cloom::vision ALIAS cloom_vision)
    cloom_compile_by_folder(cloom_vision)
    set_target_properties(cloom_vision PROPERTIES EXPORT_NAME vision)
    target_include_directories(cloom_vision PRIVATE src vision ${generated})
    target_link_libraries(cloom_vision PUBLIC cloom PRIVATE fmt::fmt)
    list(APPEND installed cloom_vision)
endif()

if(CLOOM_IO)
    cloom_sources(sources src/io/*.cpp src/io/*/*.cpp)
    add_library(cloom_io ${sources})
    add_library(cloom::io ALIAS cloom_io)
    cloom_compile_by_folder(cloom_io)
    set_target_properties(cloom_io PROPERTIES EXPORT_NAME io)
    target_include_directories(cloom_io PRIVATE src)
    target_link_libraries(cloom_io PUBLIC cloom PRIVATE fmt::fmt)
    include(cmake/codecs.cmake)
    list(APPEND installed cloom_io)
endif()

if(CLOOM_COMMAND)
    if(NOT CLOOM_HEADERS)
        find_package(CLI11 REQUIRED)
        find_package(nlohmann_json REQUIRED)
    endif()
    cloom_sources(sources cli/*.cpp cli/*/*.cpp)
    add_executable(cloom_command ${sources})
    cloom_compile_by_folder(cloom_command)
    set_target_properties(cloom_command PROPERTIES OUTPUT_NAME cloom EXPORT_NAME command)
    # Pipelines run through the public headers. Files, streams, the doctor and the tuner use cloom::detail.
    target_include_directories(cloom_command PRIVATE cli src)
    target_link_libraries(cloom_command PRIVATE cloom::io cloom::vision fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
    if(WIN32)
        target_sources(cloom_command PRIVATE cli/process/windows.$<IF:$<BOOL:${MSVC}>,manifest,rc>)
    endif()
    list(APPEND installed cloom_command)
endif()

if(BUILD_SHARED_LIBS)
    include(cmake/exports.cmake)
endif()

if(CLOOM_PYTHON)
    add_subdirectory(python)
endif()
if(CLOOM_JAVA)
    add_subdirectory(java)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(tests/platform EXCLUDE_FROM_ALL)
endif()
if(CLOOM_TESTS)
    enable_testing()
    add_subdirectory(bench)
    # From here on, the time to compile matters more than the time to run.
    add_compile_options($<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
    add_subdirectory(tests)
    add_subdirectory(examples)
endif()
if(CLOOM_TESTS OR CLOOM_FUZZ)
    add_subdirectory(tests/fuzz)
endif()

if(CLOOM_INSTALL)
    include(cmake/packages.cmake)
endif()
