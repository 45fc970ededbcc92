# The optional parts of cloom::vision. What needs a missing library is refused with the package's name.
function(cloom_vision_library name header library folder)
    option(CLOOM_WITH_${name} "Use the ${library} library if it is found" ON)
    find_path(CLOOM_${name}_FOLDER ${header} PATH_SUFFIXES ${folder})
    find_library(CLOOM_${name}_LIBRARY ${library})
    if(NOT CLOOM_WITH_${name} OR NOT CLOOM_${name}_FOLDER OR NOT CLOOM_${name}_LIBRARY OR CLOOM_HEADERS)
        message(STATUS "cloom::vision is built without ${library}")
        return()
    endif()
    target_compile_definitions(cloom_vision PRIVATE CLOOM_HAS_${name})
    target_include_directories(cloom_vision SYSTEM PRIVATE ${CLOOM_${name}_FOLDER})
    target_link_libraries(cloom_vision PRIVATE ${CLOOM_${name}_LIBRARY})
    string(APPEND vision_flags " -l${library}")
    return(PROPAGATE vision_flags)
endfunction()

# FreeType draws text, and pugixml reads cascades.
cloom_vision_library(FREETYPE freetype/freetype.h freetype freetype2)
cloom_vision_library(PUGIXML pugixml.hpp pugixml pugixml)

find_file(CLOOM_FONT DejaVuSans.ttf PATHS /usr/share/fonts /usr/local/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts dejavu TTF DOC "The font for text that names none")
if(NOT CLOOM_FONT)
    set(CLOOM_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)
endif()
target_compile_definitions(cloom_vision PRIVATE CLOOM_FONT="${CLOOM_FONT}" $<$<BOOL:${CLOOM_SURF}>:CLOOM_SURF>)
