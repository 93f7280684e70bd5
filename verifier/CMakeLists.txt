include(cmake/portable.cmake)
include(cmake/dependencies.cmake)
set(LLVM_VERSION_MAJOR ${LLVM_VERSION_MAJOR} PARENT_SCOPE)
include(cmake/targets.cmake)

# A folder uses only those before it.
plumbline_library(support PUBLIC plumbline_fmt nlohmann_json::nlohmann_json
                  PRIVATE plumbline_llvm Threads::Threads)
plumbline_library(model PUBLIC plumbline_support)
plumbline_library(tileir PUBLIC plumbline_model)
plumbline_library(ptx PUBLIC plumbline_model)
plumbline_library(interpreter PUBLIC plumbline_ptx)
plumbline_library(readers PUBLIC plumbline_tileir plumbline_ptx
                  PRIVATE plumbline_llvm plumbline_libdwarf plumbline_libelf plumbline_compression)
# LLVM and libdwarf spell DWARF's constants alike, the one as names and the other as macros.
set_property(SOURCE readers/dwarf/dies_llvm.cpp readers/dwarf/types_llvm.cpp
                    readers/dwarf/variables_llvm.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
plumbline_library(links PUBLIC plumbline_readers)
plumbline_library(source PUBLIC plumbline_model)
plumbline_library(manifest PUBLIC plumbline_links plumbline_source)
plumbline_library(rules PUBLIC plumbline_links plumbline_manifest)
plumbline_library(toolchain PUBLIC plumbline_model PRIVATE ${CMAKE_DL_LIBS})
plumbline_embed(plumbline_toolchain toolchain/install_package.py)
plumbline_library(folders PUBLIC plumbline_rules plumbline_toolchain)
plumbline_library(limitations PUBLIC plumbline_rules plumbline_toolchain)
plumbline_embed(plumbline_limitations limitations/limitations.json)
plumbline_library(report PUBLIC plumbline_limitations PRIVATE plumbline_llvm)
plumbline_embed(plumbline_report report/html/style.css)
target_compile_definitions(plumbline_report PRIVATE PLUMBLINE_VERSION="${PROJECT_VERSION}")
plumbline_library(gate PUBLIC plumbline_report plumbline_folders)
plumbline_library(inspect PUBLIC plumbline_gate)
plumbline_library(step PUBLIC plumbline_gate plumbline_interpreter)
plumbline_library(triage PUBLIC plumbline_gate)
plumbline_embed_folder(plumbline_triage limitations/reproducers)

plumbline_program(plumbline plumbline_inspect plumbline_step plumbline_triage plumbline_toml)
if(NOT PLUMBLINE_SANITIZE)
  include(cmake/library.cmake)
endif()

if(PLUMBLINE_BUILD_TESTS)
  add_subdirectory(tests)
endif()
