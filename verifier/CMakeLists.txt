include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A folder uses only those before it.
plumbline_library(support PUBLIC fmt::fmt nlohmann_json::nlohmann_json PRIVATE plumbline_llvm)
plumbline_library(model PUBLIC plumbline_support)
plumbline_library(tileir PUBLIC plumbline_model)
plumbline_library(readers PUBLIC plumbline_tileir
                  PRIVATE plumbline_llvm plumbline_libdwarf PkgConfig::libelf)
plumbline_library(source PUBLIC plumbline_model)
plumbline_library(manifest PUBLIC plumbline_readers plumbline_source)
