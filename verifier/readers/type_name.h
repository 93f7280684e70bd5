#pragma once

#include <string>
#include <string_view>

namespace plumbline {

/// Names a debug type in the same way for LLVM IR and for DIEs: `float*`, without typedefs and
/// qualifiers.
class TypeName {
 public:
  /// Takes the next type, from the outside in, by its DWARF tag's name. Returns whether the type
  /// that it is based on is wanted too.
  bool add(std::string_view tag, std::string_view name);
  std::string text() const { return base_ + suffix_; }

 private:
  std::string base_ = "void";
  std::string suffix_;
  int steps_ = 0;
};

}  // namespace plumbline
