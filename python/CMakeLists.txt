find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build folder holds a whole package, so that tests import it with no install.
set(package ${CMAKE_CURRENT_BINARY_DIR}/cloom)
cloom_sources(sources *.cpp)
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
target_include_directories(_core PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(_core PRIVATE cloom::io cloom::vision cloom::nn fmt::fmt)
# The expression keeps a generator of several configurations from adding a folder for each.
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${package}>)

cloom_sources(files cloom/*.py cloom/py.typed)
foreach(file ${files})
    configure_file(${file} ${file} COPYONLY)
endforeach()

# Making the stubs imports the module, which a plain Python cannot do once it has a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    nanobind_add_stub(cloom_native_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)
    add_custom_command(
        OUTPUT ${package}/__init__.pyi
        COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/write_stub.py ${package}
        DEPENDS cloom_native_stub ${package}/_core.pyi write_stub.py ${files})
    add_custom_target(cloom_stub ALL DEPENDS ${package}/__init__.pyi)
endif()

if(SKBUILD)
    install(TARGETS _core DESTINATION cloom)
    install(FILES ${package}/_core.pyi ${package}/__init__.pyi DESTINATION cloom)
    install(TARGETS cloom_command DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
