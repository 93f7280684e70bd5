#pragma once

#include <map>
#include <set>
#include <string_view>

#include "expand/program.h"

namespace plumbline::compiler {

/// Holds a program's operations to the locations that they had before any pass.
class LocationCheck {
 public:
  explicit LocationCheck(const Program& program);

  /// Throws LocationFault.
  void after(std::string_view pass) const;

 private:
  bool is_in_place(const tileir::Operation& operation) const;

  const Program& program_;
  /// The names of the operations at each location.
  std::map<tileir::DebugId, std::set<std::string_view>> before_;
  std::set<std::string_view> names_before_;
};

}  // namespace plumbline::compiler
