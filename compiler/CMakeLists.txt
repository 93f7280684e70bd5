# GCC 12 reports an overlap in every `"text" + std::string`, wrongly (its bug 105329).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)

# A folder uses only those before it, and the verifier's.
plumbline_library(syntax PUBLIC plumbline_support)
plumbline_library(expand PUBLIC plumbline_syntax plumbline_tileir)
plumbline_library(passes PUBLIC plumbline_expand)
plumbline_library(loops PUBLIC plumbline_expand plumbline_readers)
plumbline_library(backends PUBLIC plumbline_passes plumbline_loops plumbline_manifest
                  plumbline_toolchain)

plumbline_library(run PUBLIC plumbline_backends plumbline_step)
plumbline_embed(plumbline_run run/runtime.c)
plumbline_library(generator PUBLIC plumbline_support)

find_package(CLI11 CONFIG REQUIRED)
plumbline_program(plumbc plumbline_run plumbline_generator)

if(PLUMBLINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
