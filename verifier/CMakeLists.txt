include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A folder uses only those before it.
plumbline_library(support PUBLIC fmt::fmt nlohmann_json::nlohmann_json
                  PRIVATE plumbline_llvm Threads::Threads)
plumbline_library(model PUBLIC plumbline_support)
plumbline_library(tileir PUBLIC plumbline_model)
plumbline_library(readers PUBLIC plumbline_tileir
                  PRIVATE plumbline_llvm plumbline_libdwarf PkgConfig::libelf PkgConfig::compression)
plumbline_library(source PUBLIC plumbline_model)
plumbline_library(manifest PUBLIC plumbline_readers plumbline_source)
plumbline_library(rules PUBLIC plumbline_manifest)
plumbline_library(toolchain PUBLIC plumbline_model PRIVATE ${CMAKE_DL_LIBS})
plumbline_library(limitations PUBLIC plumbline_rules plumbline_toolchain)
plumbline_embed(plumbline_limitations limitations/limitations.json)
plumbline_library(report PUBLIC plumbline_limitations)
plumbline_library(gate PUBLIC plumbline_report)
plumbline_library(inspect PUBLIC plumbline_gate)
plumbline_library(triage PUBLIC plumbline_gate)
plumbline_embed_folder(plumbline_triage limitations/reproducers)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(plumbline ${cli_sources})
target_compile_definitions(plumbline PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(plumbline PRIVATE plumbline_inspect plumbline_triage CLI11::CLI11)

if(PLUMBLINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
