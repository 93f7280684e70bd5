#include "expand/values/value.h"

#include <algorithm>
#include <array>
#include <bit>

#include "expand/rejection.h"
#include "expand/values/class.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr uint32_t kGroupDepthLimit = 64;

/// In the order of GroupKind.
constexpr auto kGroupPhrases = std::to_array<std::string_view>({"a tuple",
                                                                "a list",
                                                                "a dict",
                                                                "a slice",
                                                                "a range",
                                                                "a static_iter()",
                                                                "a string with run-time values",
                                                                "a method",
                                                                "a function",
                                                                "an array",
                                                                "a list of arrays",
                                                                "a tiled view",
                                                                "raw memory",
                                                                "a ct.Slice",
                                                                "a ByTarget",
                                                                "a kernel decorator",
                                                                "a kernel",
                                                                "a multicast array",
                                                                "an instance",
                                                                "a function",
                                                                "a context manager",
                                                                "a function",
                                                                "a function",
                                                                "a property",
                                                                "a static method",
                                                                "a class method",
                                                                "a field()"});
static_assert(kGroupPhrases.size() == static_cast<size_t>(GroupKind::kFieldOptions) + 1);

std::string describe_group(const Group& group) {
  std::string phrase(kGroupPhrases.at(static_cast<size_t>(group.kind())));
  if (group.kind() == GroupKind::kArray) {
    return fmt::format("{} of {} with rank {}", phrase, group[0].get<Tile>().dtype->pointee->text(),
                       group[1].get<Group>().items().size());
  }
  if (group.kind() == GroupKind::kInstance) return phrase + " of " + class_of_instance(group).name;
  if (group.kind() != GroupKind::kTuple) return phrase;
  if (group.items().empty()) return "an empty tuple";
  const auto item = [](const Value& value) { return describe(value); };
  return fmt::format("a tuple of ({})", abbreviate(join(group.items(), ", ", item), 200));
}

}  // namespace

bool Number::operator==(const Number& other) const {
  if (dtype != other.dtype) return false;
  if (!is_real(scalar) || !is_real(other.scalar)) return scalar == other.scalar;
  return std::bit_cast<uint64_t>(to_real(scalar)) == std::bit_cast<uint64_t>(to_real(other.scalar));
}

Group::Group(GroupKind kind, Values items)
    : kind_(kind), items_(std::make_shared<const Values>(std::move(items))) {
  for (const Value& item : *items_) {
    const auto* inner = item.as<Group>();
    weight_ += inner != nullptr ? inner->weight_ : 1;
    if (inner != nullptr) depth_ = std::max(depth_, inner->depth_ + 1);
  }
  if (weight_ > kItemLimit + 1 || depth_ > kGroupDepthLimit) {
    reject("a value may hold {} items, nested {} deep", kItemLimit, kGroupDepthLimit);
  }
}

const Value& Group::operator[](size_t index) const {
  return items_->at(index);
}

bool Group::operator==(const Group& other) const {
  return kind_ == other.kind_ && (items_ == other.items_ || *items_ == *other.items_);
}

const Group* Value::as(GroupKind kind) const {
  const auto* group = as<Group>();
  return group != nullptr && group->kind() == kind ? group : nullptr;
}

const Group* Value::as_sequence() const {
  const Group* items = as(GroupKind::kTuple);
  return items != nullptr ? items : as(GroupKind::kList);
}

std::optional<int64_t> Value::as_integer() const {
  const auto* number = as<Number>();
  if (number == nullptr || is_real(number->scalar)) return std::nullopt;
  const Integer whole = to_integer(number->scalar);
  if (whole < INT64_MIN || whole > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(whole);
}

bool Value::is_constant() const {
  const auto* group = as<Group>();
  return group != nullptr ? std::ranges::all_of(group->items(), &Value::is_constant) : !is<Tile>();
}

Value integer(Integer number) {
  return Number{number};
}

Value boolean(bool truth) {
  return Number{truth};
}

Value tuple(Values items) {
  return Group(GroupKind::kTuple, std::move(items));
}

Value tuple_of(const Shape& shape) {
  Values extents;
  for (const int64_t extent : shape) extents.push_back(integer(extent));
  return tuple(std::move(extents));
}

Value dictionary_of(const Values& entries) {
  Values distinct;
  for (const Value& entry : entries) {
    const Value& key = entry.get<Group>()[0];
    if (!key.is_constant()) reject("a key of a dict is a constant, not {}", describe(key));
    const auto same = std::ranges::find_if(
        distinct, [&](const Value& other) { return other.get<Group>()[0] == key; });
    (same != distinct.end() ? *same : distinct.emplace_back()) = entry;
  }
  return Group(GroupKind::kDict, std::move(distinct));
}

const Value* find_entry(const Group& dictionary, const Value& key) {
  const auto* number = key.as<Number>();
  for (const Value& entry : dictionary.items()) {
    const Value& known = entry.get<Group>()[0];
    if (number != nullptr && known.is<Number>()
            ? fold_comparison("==", number->scalar, known.get<Number>().scalar)
            : known == key) {
      return &entry.get<Group>()[1];
    }
  }
  return nullptr;
}

std::string describe(const Shape& shape) {
  const auto text = [](int64_t extent) { return std::to_string(extent); };
  return fmt::format("({}{})", join(shape, ", ", text), shape.size() == 1 ? "," : "");
}

std::string describe(const Value& value) {
  if (const auto* tile = value.as<Tile>()) {
    if (tile->shape.empty()) return fmt::format("a run-time {}", tile->dtype->text());
    return fmt::format("a tile of {} with shape {}", tile->dtype->text(), describe(tile->shape));
  }
  if (const auto* number = value.as<Number>()) return to_text(number->scalar);
  if (const auto* group = value.as<Group>()) return describe_group(*group);
  if (const auto* text = value.as<std::string>()) return fmt::format("'{}'", abbreviate(*text, 40));
  if (const auto* type = value.as<const DType*>()) return "the dtype " + (*type)->text();
  if (const auto* member = value.as<EnumMember>()) {
    return fmt::format("{}.{}", member->type, member->name);
  }
  if (const auto* type = value.as<Class*>()) return "the class " + (*type)->name;
  if (const auto* chosen = value.as<Enumerator>())
    return fmt::format("{}.{}", chosen->type->name, chosen->type->members[chosen->index].first);
  if (const auto* library = value.as<Library>()) return library->name;
  if (const auto* host = value.as<HostObject>()) {
    return host->name + (host->is_missing
                             ? ", from a module that plumbc neither knows nor finds (see -I)"
                             : ", which plumbc does not support");
  }
  if (const auto* unusable = value.as<Unusable>()) return "no value: " + unusable->reason;
  if (value.is<const Closure*>() || value.is<const Builtin*>()) return "a function";
  if (value.is<SourceModule*>()) return "a module";
  if (value.is<Annotation>()) return "an annotation";
  return value.is_none() ? "None" : "...";
}

}  // namespace plumbline::compiler
