#include "expand/flow/join.h"

#include <algorithm>

#include "expand/operations/tiles.h"

namespace plumbline::compiler {
namespace {

/// A value for each exit, or null.
using Column = std::vector<const Value*>;

bool have_one_form(const Group& left, const Value& right) {
  const Group* other = right.as(left.kind());
  return other != nullptr && other->items().size() == left.items().size();
}

bool fills(const Value& value, const DType* dtype, const Shape& shape) {
  if (const auto* tile = value.as<Tile>()) return tile->dtype == dtype && tile->shape == shape;
  return value.is<Number>() && shape.empty() && converts_implicitly(value, dtype);
}

class Joiner {
 public:
  explicit Joiner(Builder& builder) : builder_(builder) {}

  Value merge(const Column& column, const std::string& label) {
    Column present = column;
    std::erase(present, nullptr);
    if (present.empty()) return {};
    for (const Value* value : present) {
      if (value->is<Unusable>()) return *value;
    }
    const Value& first = *present.front();
    const auto* group = first.as<Group>();
    if (group != nullptr && std::ranges::all_of(present, [&](const Value* value) {
          return have_one_form(*group, *value);
        })) {
      return merge_items(column, *group, label);
    }
    if (std::ranges::all_of(present, [&](const Value* value) { return *value == first; }) &&
        (!first.is<Tile>() || builder_.is_in_scope(first.get<Tile>().id))) {
      return first;
    }
    return merge_at_run_time(column, present, label);
  }

  ValueIds results() const {
    ValueIds ids;
    for (const Slot& slot : slots_) ids.push_back(slot.result.id);
    return ids;
  }

  ValueIds operands_of_exit(size_t index) {
    ValueIds ids;
    for (const auto& [result, column] : slots_) {
      ids.push_back(column[index] != nullptr
                        ? to_tile(builder_, *column[index], result.dtype, result.shape).id
                        : filler_for(result).id);
    }
    return ids;
  }

 private:
  struct Slot {
    Tile result;
    Column column;
  };

  Value merge_items(const Column& column, const Group& form, const std::string& label) {
    Values items;
    for (size_t index = 0; index < form.items().size(); ++index) {
      Column inner;
      for (const Value* value : column) {
        inner.push_back(value != nullptr ? &value->get<Group>()[index] : nullptr);
      }
      items.push_back(merge(inner, label));
      if (items.back().is<Unusable>()) return items.back();
    }
    return Group(form.kind(), std::move(items));
  }

  Value merge_at_run_time(const Column& column, const Column& present, const std::string& label) {
    // A tile sets the type. Among numbers, one that all others can become does.
    const Value* model = present.front();
    for (const Value* value : present) {
      if (model->is<Number>() && value->is_numeric() &&
          (value->is<Tile>() || !converts_implicitly(*value, dtype_of(*model)))) {
        model = value;
      }
    }
    for (const Value* value : present) {
      if (model->is_numeric() ? !fills(*value, dtype_of(*model), shape_of(*model))
                              : *value != *model) {
        return Unusable{fmt::format("{} is {} on one path and {} on another", label,
                                    describe(*model), describe(*value))};
      }
    }
    slots_.push_back({builder_.new_tile(dtype_of(*model), shape_of(*model)), column});
    return slots_.back().result;
  }

  Tile filler_for(const Tile& result) {
    if (result.dtype->pointee == nullptr) {
      return builder_.constant(Integer{0}, result.dtype, result.shape);
    }
    const Tile address = builder_.constant(Integer{0}, dtype("i64"), result.shape);
    return builder_.tile(Draft("int_to_ptr", {address.id}), result.dtype, result.shape);
  }

  Builder& builder_;
  std::vector<Slot> slots_;
};

}  // namespace

Joined join_exits(Builder& builder, std::span<const Exit> exits, std::string_view terminator,
                  std::span<const std::string> labels) {
  Joiner joiner(builder);
  Joined joined;
  for (size_t index = 0; index < labels.size(); ++index) {
    Column column;
    for (const Exit& exit : exits) {
      const std::optional<Value>& value = exit.values[index];
      column.push_back(value ? &*value : nullptr);
    }
    joined.values.push_back(joiner.merge(column, labels[index]));
  }
  for (size_t index = 0; index < exits.size(); ++index) {
    builder.finish(*exits[index].block, exits[index].origin, [&] {
      builder.insert(Draft(terminator).set("values", joiner.operands_of_exit(index)));
    });
  }
  joined.results = joiner.results();
  return joined;
}

Value placeholder_for(Builder& builder, const Value& value, ValueIds& added) {
  if (value.is_numeric()) {
    Tile tile = builder.new_tile(dtype_of(value), shape_of(value));
    added.push_back(tile.id);
    return tile;
  }
  const auto* group = value.as<Group>();
  if (group == nullptr) return value;
  Values items;
  for (const Value& item : group->items()) items.push_back(placeholder_for(builder, item, added));
  return Group(group->kind(), std::move(items));
}

bool conforms(const Value& value, const Value& placeholder) {
  if (const auto* tile = placeholder.as<Tile>()) return fills(value, tile->dtype, tile->shape);
  const auto* group = placeholder.as<Group>();
  if (group == nullptr) return placeholder.is<Unusable>() || value == placeholder;
  return have_one_form(*group, value) &&
         std::ranges::equal(value.get<Group>().items(), group->items(), conforms);
}

void add_operands(Builder& builder, const Value& value, const Value& placeholder,
                  ValueIds& operands) {
  if (const auto* tile = placeholder.as<Tile>()) {
    operands.push_back(to_tile(builder, value, tile->dtype, tile->shape).id);
  } else if (const auto* group = placeholder.as<Group>()) {
    for (size_t index = 0; index < group->items().size(); ++index) {
      add_operands(builder, value.get<Group>()[index], (*group)[index], operands);
    }
  }
}

}  // namespace plumbline::compiler
