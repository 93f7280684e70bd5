#include "expand/values/strings.h"

#include <fmt/format.h>

#include "expand/rejection.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kLengthLimit = 1 << 20;

void append(Values& pieces, const Value& piece) {
  const auto* text = piece.as<std::string>();
  if (text == nullptr || !pieces.back().is<std::string>()) return pieces.push_back(piece);
  auto& last = std::get<std::string>(pieces.back());
  if (last.append(*text).size() > kLengthLimit) {
    reject("a string may have {} bytes", kLengthLimit);
  }
}

Value sequence_text(const Group& sequence, const OwnText& own) {
  const bool is_tuple = sequence.kind() == GroupKind::kTuple;
  Values parts = {std::string(is_tuple ? "(" : "[")};
  for (const Value& item : sequence.items()) {
    if (parts.size() > 1) parts.emplace_back(std::string(", "));
    parts.push_back(to_repr(item, own));
  }
  if (is_tuple && sequence.items().size() == 1) parts.emplace_back(std::string(","));
  parts.emplace_back(std::string(is_tuple ? ")" : "]"));
  return concatenate(parts);
}

/// {fmt} has Python's language of specifications.
std::string format_constant(const Value& value, std::string_view specification) {
  const std::string pattern = fmt::format("{{:{}}}", specification);
  const auto* number = value.as<Number>();
  if (number == nullptr) return fmt::format(fmt::runtime(pattern), message_text(value));
  if (is_real(number->scalar) || specification.find_first_of("eEfFgG") != std::string_view::npos) {
    return fmt::format(fmt::runtime(pattern), to_real(number->scalar));
  }
  return fmt::format(fmt::runtime(pattern), to_integer(number->scalar));
}

bool has_long_number(std::string_view specification) {
  size_t digits = 0;
  for (const char character : specification) {
    digits = character >= '0' && character <= '9' ? digits + 1 : 0;
    if (digits > 4) return true;
  }
  return false;
}

}  // namespace

bool is_text(const Value& value) {
  return value.is<std::string>() || value.as(GroupKind::kFormatted) != nullptr;
}

Value concatenate(const Values& parts) {
  Values pieces = {std::string()};
  for (const Value& part : parts) {
    const Group* formatted = part.as(GroupKind::kFormatted);
    for (const Value& piece : formatted != nullptr ? formatted->items() : Values{part}) {
      append(pieces, piece);
    }
  }
  if (pieces.size() == 1) return pieces.front();
  return Group(GroupKind::kFormatted, std::move(pieces));
}

Value to_str(const Value& value, const OwnText& own) {
  if (std::optional<Value> text = own ? own(value, false) : std::nullopt) return std::move(*text);
  if (is_text(value)) return value;
  if (value.is<Tile>()) return to_formatted(value, "");
  if (const Group* sequence = value.as_sequence()) return sequence_text(*sequence, own);
  if (const auto* type = value.as<const DType*>()) return (*type)->text();
  if (value.is<HostObject>()) reject("cannot make text of {}", describe(value));
  return describe(value);
}

Value to_repr(const Value& value, const OwnText& own) {
  if (std::optional<Value> text = own ? own(value, true) : std::nullopt) return std::move(*text);
  const auto* text = value.as<std::string>();
  const bool needs_other_quote = text != nullptr && contains(*text, '\'') && !contains(*text, '"');
  const std::string quote(is_text(value) ? 1 : 0, needs_other_quote ? '"' : '\'');
  return concatenate({quote, to_str(value, own), quote});
}

Value to_formatted(const Value& value, std::string_view specification) {
  if (value.is<Tile>()) {
    return Group(GroupKind::kFormatted, {tuple({value, std::string(specification)})});
  }
  if (specification.empty()) return to_str(value);
  if (has_long_number(specification)) reject("the format '{}' is too wide", specification);
  try {
    return format_constant(value, specification);
  } catch (const fmt::format_error&) {
    reject("the format '{}' is not supported for {}", specification, describe(value));
  }
}

std::string message_text(const Value& value) {
  const Value text = to_str(value);
  if (const auto* plain = text.as<std::string>()) return *plain;
  std::string message;
  for (const Value& piece : text.get<Group>().items()) {
    message += piece.is<std::string>() ? piece.get<std::string>()
                                       : "<" + describe(piece.get<Group>()[0]) + ">";
  }
  return message;
}

}  // namespace plumbline::compiler
