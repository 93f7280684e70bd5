# What goes with the programs into a tarball or a wheel.
set(documents "${CMAKE_INSTALL_DATADIR}/doc/plumbline")
install(FILES LICENSE README.md DESTINATION "${documents}" COMPONENT documents)
install(DIRECTORY docs DESTINATION "${documents}" COMPONENT documents)

# The licences of what is linked in, where the system keeps them as Debian does.
foreach(package libcli11-dev libdwarf-dev libelf-dev libfmt-dev liblz4-dev libtomlplusplus-dev
                libzstd-dev llvm-${LLVM_VERSION_MAJOR}-dev nlohmann-json3-dev zlib1g-dev)
  file(REAL_PATH "/usr/share/doc/${package}/copyright" licence)
  install(FILES "${licence}" DESTINATION "${documents}/licences" RENAME ${package} OPTIONAL
          COMPONENT programs)
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "plumbline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
