#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "model/debug_type.h"

namespace plumbline {

/// Compares graphs of types in time that is linear in the pairs of their nodes.
class TypeComparer {
 public:
  /// How `actual` differs from `wanted`, a clause each. What lies behind both is told only the
  /// first time that it is met.
  std::vector<std::string> differences(const DebugType* wanted, const DebugType* actual);

 private:
  struct Pair {
    const DebugType* wanted;
    const DebugType* actual;
    /// How it was reached, for a type whose name would not tell: `"next" of Node`.
    std::string path;
  };

  void follow(const DebugType* wanted, const DebugType* actual, const Pair& from,
              const Member* member = nullptr);
  void compare(const Pair& pair);
  void compare_members(const Pair& pair);

  std::set<std::pair<const DebugType*, const DebugType*>> seen_;
  std::vector<Pair> pending_;
  std::vector<std::string> found_;
};

/// "byte 8", or "bit 3" where it starts inside a byte.
std::string offset_text(uint64_t bit_offset);

/// For a sentence. One member of a struct may be unnamed.
std::string quoted_name(const Member& member);

}  // namespace plumbline
