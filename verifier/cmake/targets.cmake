set(PLUMBLINE_VERIFIER_DIR "${CMAKE_CURRENT_SOURCE_DIR}")

# A folder is one library of all its sources, so a new rule or reader is just a new file. The
# remaining arguments go to target_link_libraries.
function(plumbline_library folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(plumbline_${folder} STATIC ${sources})
  target_include_directories(plumbline_${folder} PUBLIC "${PLUMBLINE_VERIFIER_DIR}")
  target_link_libraries(plumbline_${folder} ${ARGN})
endfunction()
