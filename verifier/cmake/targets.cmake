# A folder is one library of all its sources, so a new rule or reader is just a new file. The
# remaining arguments go to target_link_libraries.
function(plumbline_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(plumbline_${folder} STATIC ${sources})
  target_include_directories(plumbline_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(plumbline_${folder} ${ARGN})
endfunction()

# The folder cli/ as a program, which is installed. The remaining arguments are its libraries.
function(plumbline_program name)
  file(GLOB sources CONFIGURE_DEPENDS cli/*.cpp)
  add_executable(${name} ${sources})
  target_compile_definitions(${name} PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")
  target_link_libraries(${name} PRIVATE ${ARGN} CLI11::CLI11 plumbline_portable)
  # Loading the C++ runtime would take a fifth of a small check.
  target_link_options(${name} PRIVATE LINKER:--gc-sections -static-libstdc++ -static-libgcc)
  install(TARGETS ${name} COMPONENT programs)
endfunction()

# fuzz/<name>.cpp with these libraries. Only a sanitized build links it; others have it for clang-tidy.
function(plumbline_fuzzer name)
  if(PLUMBLINE_SANITIZE)
    add_executable(${name} fuzz/${name}.cpp)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT EXCLUDE_FROM_ALL fuzz/${name}.cpp)
  endif()
  target_link_libraries(${name} PRIVATE ${ARGN})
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

# Lets `target` include "<name of folder>.inc", which lists each file as {"name", {"bytes", size}}.
function(plumbline_embed_folder target folder)
  file(GLOB files CONFIGURE_DEPENDS "${folder}/*")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    file(READ "${file}" digits HEX)
    file(SIZE "${file}" size)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
    cmake_path(GET file FILENAME name)
    string(APPEND rows "{\"${name}\", {\"${bytes}\", ${size}}},\n")
  endforeach()
  cmake_path(GET folder FILENAME name)
  file(CONFIGURE OUTPUT "embedded/${name}.inc" CONTENT "${rows}")
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")
endfunction()
