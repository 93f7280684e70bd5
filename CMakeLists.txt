cmake_minimum_required(VERSION 3.25)
# LLVM's package configuration runs C compile checks.
project(Plumbline VERSION 0.1.0 LANGUAGES C CXX)

option(PLUMBLINE_BUILD_TESTS "Build the tests" OFF)
option(PLUMBLINE_SANITIZE "Build with ASan, UBSan and the fuzzers; needs clang" OFF)
option(PLUMBLINE_GUIDE_FUZZERS "Show the fuzzers what is compared; slower to build and run" OFF)
option(PLUMBLINE_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)
set(PLUMBLINE_PORTABLE_ROOT "" CACHE PATH "Link with the C runtime in this folder; see ci/package")
# Most of a small file's time goes to the headers that it shares with its neighbours.
option(CMAKE_UNITY_BUILD "Compile each folder as one unit" ON)

set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# So that the installed library links into a shared one.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PLUMBLINE_WARNINGS_AS_ERRORS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
# Nothing replaces our functions at load time, so they may be inlined.
add_compile_options(-fno-semantic-interposition)
# So that ccache serves a checkout in any folder.
add_compile_options("-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=")

if(PLUMBLINE_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-gline-tables-only -DNDEBUG -D_GLIBCXX_ASSERTIONS")
  # Optimising takes two thirds of this build, so it is kept for the folders that see every byte.
  set(PLUMBLINE_HOT_FOLDERS support model tileir ptx interpreter readers source syntax expand)
  # LLVM is built without the type information that the check of vptr needs.
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=vptr)
  add_compile_options(${sanitizers} -fno-sanitize-recover=all)
  if(PLUMBLINE_GUIDE_FUZZERS)
    add_compile_options(-O1)
  else()
    add_compile_options(-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
  endif()
  add_link_options(${sanitizers})
else()
  # These wait for tools or write text. Optimised for size, they build a quarter sooner.
  set(PLUMBLINE_COLD_FOLDERS toolchain folders report inspect triage generator run cli)
endif()

if(PLUMBLINE_BUILD_TESTS)
  enable_testing()
endif()
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries are installed")
if(SKBUILD)
  # In a wheel the programs are its scripts, so no Python has to start before them.
  set(CMAKE_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
  set(CMAKE_INSTALL_DATADIR "${SKBUILD_DATA_DIR}/share")
endif()
include(GNUInstallDirs)
add_subdirectory(verifier)
add_subdirectory(compiler)
if(PROJECT_IS_TOP_LEVEL)
  include(verifier/cmake/packages.cmake)
endif()
