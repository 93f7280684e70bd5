#pragma once

#include <string_view>
#include <vector>

#include "model/artifact.h"
#include "tileir/module.h"

namespace plumbline::tileir {

bool is_bytecode(std::string_view bytes);

struct ReadModule {
  Module module;
  /// What NVIDIA's reader accepts in silence.
  std::vector<Irregularity> irregularities;
};

/// Throws Error on damage, and on any version, opcode, flag or type that it does not know: an
/// operation has no length, so a misread field would shift every later location.
ReadModule read_module(std::string_view bytes);

}  // namespace plumbline::tileir
