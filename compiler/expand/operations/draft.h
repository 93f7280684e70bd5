#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "tileir/module.h"

namespace plumbline::compiler {

using ValueIds = std::vector<tileir::ValueId>;

/// An operation before it has results and a location. Names are those of the operation table, and
/// a field that is not set has its default.
class Draft {
 public:
  /// `operands` go to the fields that take exactly one, in order.
  explicit Draft(std::string_view name, std::initializer_list<tileir::ValueId> operands = {});
  explicit Draft(const tileir::OperationSpec& spec,
                 std::initializer_list<tileir::ValueId> operands = {});

  Draft& set(std::string_view field, tileir::Field value);
  Draft& choose(std::string_view field, std::string_view enumerator);
  Draft& flag(std::string_view name, bool is_set = true);
  Draft& region(tileir::Region region);

  bool has(std::string_view field) const;

  tileir::Operation operation;
  /// The oldest bytecode that can express it, and the feature that makes it so.
  tileir::Version since;
  std::string feature;

 private:
  void note(tileir::Version version, std::string_view detail);
};

/// Calls `visit` on each operand of the operation itself.
template <typename AnyOperation, typename Visit>
void for_each_operand(AnyOperation& operation, const Visit& visit) {
  for (auto& field : operation.fields) {
    if (auto* operands = std::get_if<ValueIds>(&field)) {
      for (auto& operand : *operands) visit(operand);
    }
  }
}

}  // namespace plumbline::compiler
