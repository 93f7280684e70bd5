// Reads bytecode and writes it again, for tests: rewrite INPUT OUTPUT [MINOR_VERSION]

#include <cstdio>
#include <exception>
#include <span>
#include <string>

#include "support/files.h"
#include "tileir/reader.h"
#include "tileir/writer.h"

int main(int count, char** values) {
  const std::span arguments(values, count);
  if (arguments.size() < 3) return 2;
  try {
    const plumbline::MappedFile input(arguments[1], plumbline::kBinaryFileLimit);
    plumbline::tileir::Module module = plumbline::tileir::read_module(input.bytes()).module;
    if (arguments.size() > 3) module.version.minor = static_cast<uint8_t>(std::stoi(arguments[3]));
    plumbline::replace_file(arguments[2], plumbline::tileir::write_module(module));
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
  }
  return 0;
}
