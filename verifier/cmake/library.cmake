# The installed library, and the package that finds it. All that a check needs is linked into one
# object, in which only the public functions stay visible. So a user needs none of our dependencies,
# and may link another LLVM or {fmt} beside it.
include(CMakePackageConfigHelpers)

# plumbline_gate has this source too. As a member of its own there, it is not linked twice.
set_property(SOURCE gate/plumbline.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
add_executable(plumbline_prelinked EXCLUDE_FROM_ALL gate/plumbline.cpp cmake/own_stdout.c)
set_target_properties(plumbline_prelinked PROPERTIES SUFFIX .o EXPORT_COMPILE_COMMANDS OFF
                      RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
# CMake would compile for a program.
set_property(TARGET plumbline_prelinked PROPERTY POSITION_INDEPENDENT_CODE OFF)
target_compile_options(plumbline_prelinked PRIVATE -fPIC)
target_link_libraries(plumbline_prelinked PRIVATE plumbline_gate
                      $<$<BOOL:${PLUMBLINE_PORTABLE_ROOT}>:plumbline_newer_libc>)
target_link_options(plumbline_prelinked PRIVATE -r -nostdlib LINKER:--force-group-allocation
                    LINKER:--wrap=stdout)

# objcopy hides a symbol that is marked unique only after it has been made weak. An undefined one
# must stay strong, or a static C++ runtime would not supply it.
add_custom_command(
  OUTPUT libplumbline.a
  DEPENDS plumbline_prelinked
  COMMAND "${CMAKE_NM}" --defined-only --extern-only --format=just-symbols
          $<TARGET_FILE:plumbline_prelinked> > defined.txt
  COMMAND "${CMAKE_OBJCOPY}" --weaken-symbols=defined.txt $<TARGET_FILE:plumbline_prelinked> plumbline.o
  COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=_ZN9plumbline5check*
          --keep-global-symbol=_ZN*9plumbline11CheckResult* plumbline.o
  COMMAND "${CMAKE_AR}" rcsD libplumbline.a plumbline.o
  VERBATIM)
add_custom_target(plumbline_archive ALL DEPENDS libplumbline.a)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/Plumbline")
configure_package_config_file(cmake/PlumblineConfig.cmake.in PlumblineConfig.cmake
  INSTALL_DESTINATION "${package}"
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(PlumblineConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

install(FILES "${CMAKE_CURRENT_BINARY_DIR}/libplumbline.a" TYPE LIB COMPONENT library)
install(FILES gate/plumbline.h gate/gtest.h
        DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/plumbline" COMPONENT library)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/PlumblineConfig.cmake"
              "${CMAKE_CURRENT_BINARY_DIR}/PlumblineConfigVersion.cmake" cmake/PlumblineAddTest.cmake
        DESTINATION "${package}" COMPONENT library)
