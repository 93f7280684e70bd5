# GCC 12 reports an overlap in every `"text" + std::string`, wrongly (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# A folder uses only those before it, and the verifier's.
plumbline_library(syntax PUBLIC plumbline_support)

if(PLUMBLINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
