# Everything is linked statically, so the programs need only the C and C++ runtimes.
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Threads REQUIRED)

# The target plumbline_<name>, for a header and the static libraries that follow it.
function(plumbline_dependency name header)
  find_path(PLUMBLINE_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES libdwarf libdwarf-0 libdwarf-2 REQUIRED)
  add_library(plumbline_${name} INTERFACE)
  target_include_directories(plumbline_${name} SYSTEM INTERFACE "${PLUMBLINE_${name}_INCLUDE_DIR}")
  foreach(library IN LISTS ARGN)
    find_library(PLUMBLINE_${library}_ARCHIVE lib${library}.a REQUIRED)
    target_link_libraries(plumbline_${name} INTERFACE "${PLUMBLINE_${library}_ARCHIVE}")
  endforeach()
endfunction()

plumbline_dependency(fmt fmt/core.h)
plumbline_dependency(toml toml++/toml.h)
plumbline_dependency(compression zstd.h lz4 zstd z)
plumbline_dependency(libelf libelf.h elf zstd z)
plumbline_dependency(libdwarf libdwarf.h dwarf elf zstd z)

# LLVM's package accepts only its exact version, so look at the newest of Debian's first.
file(GLOB llvm_packages "/usr/lib/llvm-*/lib/cmake/llvm")
list(SORT llvm_packages COMPARE NATURAL ORDER DESCENDING)
find_package(LLVM CONFIG REQUIRED HINTS ${llvm_packages})
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "LLVM 19 or later is needed; ${LLVM_DIR} is ${LLVM_VERSION}. Set LLVM_DIR.")
endif()
# As packaged it asks for shared libraries, and for a solver that is not used here.
set_property(TARGET LLVMSupport PROPERTY INTERFACE_LINK_LIBRARIES LLVMDemangle plumbline_compression)
add_library(plumbline_llvm INTERFACE)
target_include_directories(plumbline_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(plumbline_llvm INTERFACE LLVMDebugInfoDWARF LLVMDemangle LLVMSupport)
