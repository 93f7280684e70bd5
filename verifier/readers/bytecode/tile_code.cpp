#include "readers/bytecode/tile_code.h"

#include <unordered_map>
#include <utility>

#include "readers/bytecode/liveness.h"
#include "tileir/flow.h"
#include "tileir/operations.h"

namespace plumbline {

TileCode::TileCode(std::shared_ptr<const tileir::Module> module, const tileir::Function& function)
    : module_(std::move(module)), function_(function) {
  bool may_have_stopped = false;
  add_steps(function.body, {}, may_have_stopped);
}

void TileCode::add_steps(const tileir::Block& block, Step around, bool& may_have_stopped) {
  for (const tileir::Operation& operation : block.operations) {
    const std::string_view name = operation.spec->name;
    Step step = around;
    step.operation = &operation;
    step.is_in_loop = around.is_in_loop || name == "for" || name == "loop";
    step.may_have_stopped = may_have_stopped;
    steps_.push_back(step);
    constants_.push_back(tileir::uniform_value(*module_, function_, operation));
    may_have_stopped = may_have_stopped || tileir::may_stop(operation);
    step.is_in_region = true;
    step.is_in_branch = around.is_in_branch || name == "if";
    for (const tileir::Region& region : operation.regions) {
      for (const tileir::Block& inner : region) add_steps(inner, step, may_have_stopped);
    }
  }
}

const Constant* TileCode::constant(Index at) const {
  const std::optional<Constant>& value = constants_[at];
  return value ? &*value : nullptr;
}

bool TileCode::is_terminator(Index at) const {
  return steps_[at].operation->spec->role == tileir::Role::kTerminator;
}

bool TileCode::always_runs(Index at) const {
  return !steps_[at].is_in_region && !steps_[at].may_have_stopped;
}

bool TileCode::does_lasting_work(Index at) const {
  const Step& step = steps_[at];
  const tileir::Role role = step.operation->spec->role;
  return (role == tileir::Role::kWork || role == tileir::Role::kLoad) && !step.is_in_branch &&
         live_.get([&] { return live_operations(*module_, function_); }).contains(step.operation);
}

bool TileCode::builds_descriptor(Index at) const {
  const Operations& views = computed_views_.get([&] { return tileir::computed_views(function_); });
  return views.contains(steps_[at].operation);
}

/// An operand is written as the operation that makes it, which no version of the format changes.
std::string TileCode::outline() const {
  std::unordered_map<tileir::ValueId, size_t> makers;
  std::string text;
  for (size_t at = 0; at < steps_.size(); ++at) {
    const tileir::Operation& operation = *steps_[at].operation;
    text += operation.spec->name;
    for (const tileir::Field& field : operation.fields) {
      const auto* operands = std::get_if<std::vector<tileir::ValueId>>(&field);
      if (operands == nullptr) continue;
      for (const tileir::ValueId operand : *operands) text += ' ' + std::to_string(makers[operand]);
    }
    text += '\n';
    for (const tileir::ValueId result : operation.results) makers[result] = at + 1;
  }
  return text;
}

}  // namespace plumbline
