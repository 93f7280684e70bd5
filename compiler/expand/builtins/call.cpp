#include "expand/builtins/call.h"

#include <algorithm>

#include "expand/flow/calls.h"
#include "expand/operations/tiles.h"
#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

std::vector<Parameter> parse_parameters(std::string_view signature) {
  std::vector<Parameter> parameters;
  Passing passing = contains(signature, '/') ? Passing::kPositional : Passing::kEither;
  for (const std::string_view word : split(signature, ' ')) {
    if (word == "/") {
      passing = Passing::kEither;
    } else if (word.starts_with("**")) {
      parameters.push_back({word.substr(2), Passing::kKeywordRest});
    } else if (word.starts_with('*')) {
      if (word.size() > 1) parameters.push_back({word.substr(1), Passing::kRest});
      passing = Passing::kKeyword;
    } else if (!word.empty()) {
      parameters.push_back({word.substr(0, word.find('?')), passing, word.ends_with('?')});
    }
  }
  return parameters;
}

Values items_or_itself(const Value& value) {
  const Group* sequence = value.as_sequence();
  return sequence != nullptr ? sequence->items() : Values{value};
}

}  // namespace

Call::Call(const Builtin& builtin, Arguments arguments, Expansion& state)
    : name_(builtin.name.substr(builtin.name.rfind('.') + 1)),
      state_(&state),
      parameters_(parse_parameters(builtin.signature)),
      values_(match_arguments(name_, parameters_, std::move(arguments))) {}

Builder& Call::builder() const {
  return state_->builder;
}

Value Call::invoke(const Value& function, Values arguments) const {
  return call_value(*state_, function, {std::move(arguments)});
}

bool Call::was_given(std::string_view parameter) const {
  const auto found = std::ranges::find(parameters_, parameter, &Parameter::name);
  return found != parameters_.end() && values_[found - parameters_.begin()].has_value();
}

const Value& Call::operator[](std::string_view parameter) const {
  static const Value none;
  const auto found = std::ranges::find(parameters_, parameter, &Parameter::name);
  if (found == parameters_.end()) return none;
  const std::optional<Value>& value = values_[found - parameters_.begin()];
  return value ? *value : none;
}

void Call::expected(std::string_view parameter, std::string_view phrase) const {
  reject("'{}' of {}() must be {}, not {}", parameter, name_, phrase, describe((*this)[parameter]));
}

const Value& Call::numeric(std::string_view parameter) const {
  const Value& value = (*this)[parameter];
  if (!value.is_numeric()) expected(parameter, "a tile or a number");
  return value;
}

Tile Call::tile(std::string_view parameter) const {
  return to_tile(builder(), numeric(parameter));
}

const Scalar& Call::scalar(std::string_view parameter) const {
  const auto* number = (*this)[parameter].as<Number>();
  if (number == nullptr) expected(parameter, "a constant number");
  return number->scalar;
}

int64_t Call::integer(std::string_view parameter) const {
  const std::optional<int64_t> number = (*this)[parameter].as_integer();
  if (!number) expected(parameter, "a constant integer");
  return *number;
}

Shape Call::integers(std::string_view parameter) const {
  Shape numbers;
  for (const Value& item : items_or_itself((*this)[parameter])) {
    const std::optional<int64_t> number = item.as_integer();
    if (!number) expected(parameter, "integers that are compile-time constants");
    numbers.push_back(*number);
  }
  return numbers;
}

bool Call::flag(std::string_view parameter, bool otherwise) const {
  if (!has(parameter)) return otherwise;
  const auto* number = (*this)[parameter].as<Number>();
  const bool* truth = number != nullptr ? std::get_if<bool>(&number->scalar) : nullptr;
  if (truth == nullptr) expected(parameter, "a constant True or False");
  return *truth;
}

const std::string& Call::text(std::string_view parameter) const {
  const auto* given = (*this)[parameter].as<std::string>();
  if (given == nullptr) expected(parameter, "a constant string");
  return *given;
}

const DType* Call::dtype(std::string_view parameter) const {
  const auto* given = (*this)[parameter].as<const DType*>();
  if (given == nullptr) expected(parameter, "a dtype");
  return *given;
}

const Group& Call::group(std::string_view parameter, GroupKind kind,
                         std::string_view phrase) const {
  const Group* given = (*this)[parameter].as(kind);
  if (given == nullptr) expected(parameter, phrase);
  return *given;
}

Array Call::array(std::string_view parameter) const {
  return Array::from(group(parameter, GroupKind::kArray, "an array"));
}

std::string_view Call::choice(std::string_view parameter, std::string_view type,
                              std::string_view otherwise) const {
  if (!has(parameter)) return otherwise;
  const auto* member = (*this)[parameter].as<EnumMember>();
  if (member == nullptr || member->type != type) expected(parameter, fmt::format("a {}", type));
  return member->value;
}

Values Call::indices(std::string_view parameter, size_t rank, bool allows_tiles) const {
  Values items = items_or_itself((*this)[parameter]);
  const auto is_index = [&](const Value& item) {
    return item.is_numeric() && dtype_of(item)->is_integer() &&
           (allows_tiles || shape_of(item).empty());
  };
  if (items.size() != rank || !std::ranges::all_of(items, is_index)) {
    expected(parameter, counted(rank, allows_tiles ? "integer tile" : "integer scalar") +
                            ", one for each axis");
  }
  return items;
}

FloatOptions Call::float_options() const {
  return {choice("rounding_mode", "RoundingMode", ""), flag("flush_to_zero"),
          flag("propagate_nan")};
}

size_t normal_axis(int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  if (axis < -count || axis >= count) reject("there is no axis {} in rank {}", axis, rank);
  return axis < 0 ? axis + count : axis;
}

}  // namespace plumbline::compiler
