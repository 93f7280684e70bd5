#include <unordered_map>
#include <vector>

#include "passes/passes.h"
#include "passes/traits.h"

namespace plumbline::compiler {
namespace {

using tileir::Operation;
using tileir::ValueId;

/// Equal for operations that compute the same.
using Key = std::vector<int64_t>;

struct KeyHash {
  size_t operator()(const Key& key) const {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(int64_t)});
  }
};

class Merger {
 public:
  explicit Merger(const tileir::Function& kernel) : kernel_(kernel) {
    for (size_t index = 0; index < kernel.value_types.items().size(); ++index) {
      replacement_.push_back(static_cast<ValueId>(index));
    }
    same_as_ = replacement_;
  }

  void visit(tileir::Block& block) {
    std::vector<const Key*> added;
    std::vector<Operation> kept;
    kept.reserve(block.operations.size());
    for (Operation& operation : block.operations) {
      for_each_operand(operation,
                       [&](ValueId& operand) { operand = replacement_[index_of(operand)]; });
      for (tileir::Region& region : operation.regions) visit(region.front());
      if (!is_movable(operation) || !merge(operation, added)) kept.push_back(std::move(operation));
    }
    block.operations = std::move(kept);
    for (const Key* key : added) available_.erase(available_.find(*key));
  }

 private:
  using Available = std::unordered_map<Key, ValueIds, KeyHash>;

  Key key_of(const Operation& operation) const {
    Key key = {operation.spec->opcode};
    for (const ValueId result : operation.results)
      key.push_back(static_cast<int64_t>(kernel_.value_types[result]));
    for_each_operand(operation, [&](ValueId operand) {
      key.push_back(static_cast<int64_t>(same_as_[index_of(operand)]));
    });
    for (const tileir::Field& field : operation.fields) {
      if (const auto* number = std::get_if<uint64_t>(&field)) {
        key.push_back(static_cast<int64_t>(*number));
      } else if (const auto* constant = std::get_if<tileir::ConstantId>(&field)) {
        key.push_back(static_cast<int64_t>(*constant));
      } else if (const auto* numbers = std::get_if<std::vector<int64_t>>(&field)) {
        key.insert(key.end(), numbers->begin(), numbers->end());
      } else if (const auto* predicate = std::get_if<tileir::Attribute>(&field)) {
        key.insert(key.end(),
                   {static_cast<int64_t>(predicate->kind), static_cast<int64_t>(predicate->value),
                    predicate->first.value_or(INT64_MIN), predicate->second.value_or(INT64_MAX)});
      }
    }
    return key;
  }

  /// Whether an earlier operation takes this one's place.
  bool merge(const Operation& operation, std::vector<const Key*>& added) {
    Key key = key_of(operation);
    if (operation.spec->name == "constant") {
      // A literal costs nothing, so it keeps its own position. Its users still count as equal.
      const ValueId result = operation.results[0];
      same_as_[index_of(result)] = constants_.try_emplace(key, result).first->second;
      key.push_back(static_cast<int64_t>(operation.location));
    }
    const auto [entry, is_first] = available_.try_emplace(std::move(key), operation.results);
    if (is_first) added.push_back(&entry->first);
    for (size_t index = 0; index < operation.results.size(); ++index) {
      replacement_[index_of(operation.results[index])] = entry->second[index];
    }
    return !is_first;
  }

  const tileir::Function& kernel_;
  ValueIds replacement_;
  ValueIds same_as_;
  /// In the blocks around the current one.
  Available available_;
  std::unordered_map<Key, ValueId, KeyHash> constants_;
};

}  // namespace

void merge_common_subexpressions(Program& program) {
  Merger(program.kernel()).visit(program.kernel().body);
}

}  // namespace plumbline::compiler
