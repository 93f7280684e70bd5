# What goes with the programs into a tarball or a wheel.
set(documents "${CMAKE_INSTALL_DATADIR}/doc/plumbline")
install(FILES LICENSE README.md DESTINATION "${documents}" COMPONENT documents)
install(DIRECTORY docs DESTINATION "${documents}" COMPONENT documents)

# The licences of what is linked in, where the system keeps them as Debian does. Its notices only
# refer to the long texts.
set(licences DESTINATION "${documents}/licences" COMPONENT programs)
install(FILES verifier/cmake/NOTICE ${licences})
foreach(package libcli11-dev libdwarf-dev libelf-dev libfmt-dev liblz4-dev libstdc++6
                libtomlplusplus-dev libzstd-dev llvm-${LLVM_VERSION_MAJOR}-dev nlohmann-json3-dev
                zlib1g-dev)
  file(REAL_PATH "/usr/share/doc/${package}/copyright" notice)
  install(FILES "${notice}" RENAME ${package} OPTIONAL ${licences})
endforeach()
foreach(text Apache-2.0 GPL-2 GPL-3 LGPL-2.1 LGPL-3)
  install(FILES "/usr/share/common-licenses/${text}" OPTIONAL ${licences})
endforeach()

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "plumbline-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
include(CPack)
