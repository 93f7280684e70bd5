find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

file(GLOB unit_tests CONFIGURE_DEPENDS */*_test.cpp)
add_executable(unit_tests ${unit_tests})
target_link_libraries(unit_tests PRIVATE plumbline_inspect plumbline_step GTest::gmock_main)
# They run for seconds, and optimising them would take longer.
target_compile_options(unit_tests PRIVATE -O0)
gtest_discover_tests(unit_tests)

# For the Python tests, which drive the programs with NVIDIA's real tools.
add_executable(rewrite_bytecode tileir/rewrite.cpp)
target_link_libraries(rewrite_bytecode PRIVATE plumbline_tileir)
add_executable(damage_bytecode damage/damage_bytecode.cpp)
target_link_libraries(damage_bytecode PRIVATE plumbline_tileir)

plumbline_fuzzer(fuzz_verifier plumbline_inspect plumbline_step)
