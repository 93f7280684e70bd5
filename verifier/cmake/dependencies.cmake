find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)

find_path(LIBDWARF_INCLUDE_DIR libdwarf.h PATH_SUFFIXES libdwarf libdwarf-0 libdwarf-2 REQUIRED)
find_library(LIBDWARF_LIBRARY dwarf REQUIRED)
add_library(plumbline_libdwarf INTERFACE)
target_include_directories(plumbline_libdwarf SYSTEM INTERFACE "${LIBDWARF_INCLUDE_DIR}")
target_link_libraries(plumbline_libdwarf INTERFACE "${LIBDWARF_LIBRARY}")

# LLVM's package accepts only its exact version, so look at the newest of Debian's first.
file(GLOB llvm_packages "/usr/lib/llvm-*/lib/cmake/llvm")
list(SORT llvm_packages COMPARE NATURAL ORDER DESCENDING)
find_package(LLVM CONFIG REQUIRED HINTS ${llvm_packages})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "LLVM 19 or later is needed; ${LLVM_DIR} is ${LLVM_VERSION}. Set LLVM_DIR.")
endif()
# The static libraries: loading the shared one takes several times as long as a whole check.
add_library(plumbline_llvm INTERFACE)
target_include_directories(plumbline_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plumbline_llvm INTERFACE LLVMDebugInfoDWARF LLVMDemangle LLVMSupport)
target_link_options(plumbline_llvm INTERFACE LINKER:--gc-sections LINKER:--as-needed)
