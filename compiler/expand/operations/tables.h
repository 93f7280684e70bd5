#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>

#include "tileir/module.h"

namespace plumbline::compiler {

/// Adds to a module's strings, types and constants, so that each is there once.
class Tables {
 public:
  /// What the module has already is found again.
  explicit Tables(tileir::Module& module);

  tileir::StringId string(std::string_view text);
  tileir::TypeId type(const tileir::Type& type);
  /// The bits of each element in row-major order, or of the one that fills a tile.
  tileir::ConstantId constant(tileir::TypeKind element, std::span<const uint64_t> patterns);

 private:
  tileir::Module& module_;
  std::unordered_map<std::string, tileir::StringId> strings_;
  std::map<tileir::Type, tileir::TypeId> types_;
  std::unordered_map<std::string, tileir::ConstantId> constants_;
};

}  // namespace plumbline::compiler
