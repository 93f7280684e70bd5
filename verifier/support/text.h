#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace plumbline {

/// Lines without their endings, which may be LF, CRLF or CR.
std::vector<std::string_view> split_lines(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// At the commas outside brackets and quotes, and trimmed. A last comma is allowed. Throws Error.
std::vector<std::string_view> split_items(std::string_view text);
/// The place of the bracket that opens `(a, b)` or `module.Class(a, b)`. Nothing for another form.
std::optional<size_t> start_of_items(std::string_view text);
std::string_view trim(std::string_view text);

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);
/// `code_point` is at most 0x10FFFF. A surrogate becomes U+FFFD.
std::string utf8_of(uint32_t code_point);

std::string replace_all(std::string_view text, std::string_view old, std::string_view fresh);

/// Writes `bracket` for the `[` of `##[`, `##vso[` and `##teamcity[`. GitHub, Azure Pipelines and
/// TeamCity obey those anywhere in a line of a log.
std::string without_log_commands(std::string_view text, std::string_view bracket);

/// Safe for a terminal and for a CI log: control characters, direction overrides, bytes that are
/// not UTF-8, and what would start a workflow command are written as `\xNN`.
std::string printable(std::string_view text);

/// At most about `limit` bytes of `text`, cut between characters.
std::string abbreviate(std::string_view text, size_t limit);

/// `text` folded at spaces into lines of `width` columns, each behind `indent`.
std::string wrap(std::string_view text, std::string_view indent, size_t width = 100);

/// "1 row", "2 rows".
std::string counted(size_t count, std::string_view noun);

/// What `text_of` gives for each item, with `separator` between.
template <typename Items, typename TextOf = std::identity>
std::string join(const Items& items, std::string_view separator, const TextOf& text_of = {}) {
  std::string joined;
  std::string_view gap;
  for (const auto& item : items) {
    joined.append(gap).append(std::invoke(text_of, item));
    gap = separator;
  }
  return joined;
}

/// The whole of `text` as a number, or nothing.
template <typename Number, typename... Base>
std::optional<Number> number_in(std::string_view text, Base... base) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

template <typename Range, typename Value>
bool contains(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// The enumerator that stands where `name` does in `names`.
template <typename Enum, typename Names>
std::optional<Enum> enum_named(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == std::end(names)) return std::nullopt;
  return static_cast<Enum>(found - std::begin(names));
}

/// Appends `value` unless it is there already. For short lists whose order matters.
template <typename Value>
void add_once(std::vector<Value>& values, const Value& value) {
  if (!contains(values, value)) values.push_back(value);
}

}  // namespace plumbline
