# For the Python tests, which compare the parser with CPython's.
add_executable(print_tree syntax/print_tree.cpp)
target_link_libraries(print_tree PRIVATE plumbline_syntax)

plumbline_fuzzer(fuzz_compiler plumbline_backends)
