find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The build folder holds a whole package, so that tests import it with no install.
set(package ${CMAKE_CURRENT_BINARY_DIR}/cloom)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS module.cpp arrays.cpp kernels.cpp)
target_link_libraries(_core PRIVATE cloom::io)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
# Making the stub imports the module, which a plain Python cannot do once it has a sanitizer.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    nanobind_add_stub(cloom_stub MODULE _core OUTPUT ${package}/_core.pyi PYTHON_PATH ${package} DEPENDS _core)
endif()

cloom_sources(files cloom/*.py cloom/py.typed)
foreach(file ${files})
    configure_file(${file} ${file} COPYONLY)
endforeach()

if(SKBUILD)
    install(TARGETS _core DESTINATION cloom)
    install(FILES ${package}/_core.pyi DESTINATION cloom)
endif()
