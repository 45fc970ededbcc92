add_executable(known_pixels known_pixels.cpp)
target_link_libraries(known_pixels PRIVATE cloom::cloom)
