# A folder is one library of all its sources, so a new rule or reader is just a new file. The
# remaining arguments go to target_link_libraries.
function(plumbline_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(plumbline_${folder} STATIC ${sources})
  target_include_directories(plumbline_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(plumbline_${folder} ${ARGN})
endfunction()

# Lets `target` include "<name of file>.inc", which lists the file's bytes.
function(plumbline_embed target file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" digits HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
  cmake_path(GET file FILENAME name)
  file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "${bytes}\n")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
