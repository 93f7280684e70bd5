# With PLUMBLINE_PORTABLE_ROOT, the programs are linked with glibc 2.28, and so run wherever a
# manylinux_2_28 wheel does. The folder has conda-forge's sysroot, its runtime of GCC 12, and its
# libelf, which unlike Debian's can go into a shared library. Nothing is compiled otherwise.
add_library(plumbline_portable INTERFACE)
add_library(plumbline_newer_libc OBJECT EXCLUDE_FROM_ALL cmake/newer_libc.c)
# clang-tidy takes each compile command for C++, and this is C.
set_target_properties(plumbline_newer_libc PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
if(NOT PLUMBLINE_PORTABLE_ROOT)
  return()
endif()

set(PLUMBLINE_elf_ARCHIVE "${PLUMBLINE_PORTABLE_ROOT}/lib/libelf.a")
file(GLOB sysroot "${PLUMBLINE_PORTABLE_ROOT}/*-conda-linux-gnu/sysroot")
file(GLOB runtime "${PLUMBLINE_PORTABLE_ROOT}/lib/gcc/*-conda-linux-gnu/*")
# Not as link directories, which CMake would have the programs search when they start.
target_link_options(plumbline_portable INTERFACE "--sysroot=${sysroot}" "-B${sysroot}/usr/lib64"
                    "-B${runtime}" "-L${sysroot}/usr/lib64" "-L${runtime}" -pthread)
target_link_libraries(plumbline_portable INTERFACE $<TARGET_OBJECTS:plumbline_newer_libc>)
add_dependencies(plumbline_portable plumbline_newer_libc)
