#include "inspect/address.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline {
namespace {

/// Takes a number off the front of `text`: hexadecimal after "0x", else decimal.
std::optional<uint64_t> take_offset(std::string_view& text) {
  const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
  uint64_t offset = 0;
  const auto [end, error] = std::from_chars(text.begin() + (is_hexadecimal ? 2 : 0), text.end(),
                                            offset, is_hexadecimal ? 16 : 10);
  text = {end, text.end()};
  const bool ends_there = text.empty() || contains(std::string_view(" \t>):,"), text.front());
  return error == std::errc{} && ends_there ? std::optional(offset) : std::nullopt;
}

/// What follows a sanitizer's label, if there is one.
std::string_view after_label(std::string_view text) {
  if (text.starts_with("at ")) return trim(text.substr(3));
  for (const std::string_view label : {"Frame:", " at "}) {
    const size_t found = text.find(label);
    if (found != std::string_view::npos) return trim(text.substr(found + label.size()));
  }
  return trim(text);
}

/// What follows the `<` that nothing closes. A template's name has pairs of its own.
std::string_view inside_angle_bracket(std::string_view text) {
  int depth = 0;
  for (size_t left = text.size(); left > 0; --left) {
    if (text[left - 1] == '>') ++depth;
    if (text[left - 1] == '<' && depth-- == 0) return text.substr(left);
  }
  return text;
}

/// `at 0x1a0 in scale`, with perhaps `file:line:` before the name.
std::optional<Address> parse_offset_first(std::string_view line) {
  std::string_view rest = after_label(line);
  if (rest == trim(line) || !rest.starts_with("0x")) return std::nullopt;
  const std::optional<uint64_t> offset = take_offset(rest);
  if (!offset || !rest.starts_with(" in ")) return std::nullopt;
  rest.remove_prefix(4);
  for (size_t colon = 0; (colon = rest.find(':', colon + 1)) != std::string_view::npos;) {
    const size_t end = rest.find_first_not_of("0123456789", colon + 1);
    if (end > colon + 1 && end != std::string_view::npos && rest[end] == ':') {
      return Address{std::string(trim(rest.substr(end + 1))), *offset,
                     parse_source_line(rest.substr(0, end))};
    }
  }
  return Address{std::string(trim(rest)), *offset};
}

constexpr std::string_view kSanitizerMark = "=========";

/// `Device Frame:/src/a.cu:7:scale(float *) [0x80]`, as CUDA 11 prints it.
std::optional<Address> parse_offset_last(std::string_view line) {
  const size_t bracket = line.rfind(" [0x");
  if (bracket == std::string_view::npos || line.find("Device Frame:") == std::string_view::npos)
    return std::nullopt;
  const std::string_view offset = line.substr(bracket + 2, line.find(']', bracket) - bracket - 2);
  return parse_offset_first(
      fmt::format("at {} in {}", offset, after_label(line.substr(0, bracket))));
}

/// Other output may have a `+` too, as in `sum = 1.5e+10`.
bool may_be_function(std::string_view name) {
  const std::string_view start = name.substr(0, name.find_first_of("(<"));
  return start.find("operator") != std::string_view::npos ||
         (start.find_first_of("=,") == std::string_view::npos &&
          start.substr(start.rfind(' ') + 1).find_first_of("0123456789.-") != 0);
}

}  // namespace

std::optional<Address> parse_address(std::string_view line) {
  for (size_t plus = 0; (plus = line.find('+', plus + 1)) != std::string_view::npos;) {
    std::string_view rest = trim(line.substr(plus + 1));
    const std::optional<uint64_t> offset = take_offset(rest);
    const std::string_view before = line.substr(0, plus);
    const std::string_view name =
        rest.starts_with('>') ? trim(inside_angle_bracket(before)) : after_label(before);
    if (!offset || name.empty()) continue;
    // racecheck adds a count of hazards.
    const std::string_view place =
        rest.starts_with(" in ") ? rest.substr(4, rest.rfind(" [") - 4) : "";
    return Address{std::string(name), *offset, parse_source_line(trim(place))};
  }
  const std::optional<Address> address = parse_offset_first(line);
  return address ? address : parse_offset_last(line);
}

std::optional<SourceLine> parse_source_line(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == 0 || colon == std::string_view::npos) return std::nullopt;
  const std::optional<uint32_t> line = number_in<uint32_t>(text.substr(colon + 1));
  if (!line) return std::nullopt;
  return SourceLine{std::string(text.substr(0, colon)), *line};
}

std::optional<LogReader::Entry> LogReader::read(std::string_view line) {
  const auto has = [&](std::string_view words) {
    return line.find(words) != std::string_view::npos;
  };
  const bool is_marked = has(kSanitizerMark);
  // Output with no end of line may stand before the mark.
  if (is_marked) line.remove_prefix(line.find(kSanitizerMark));
  is_sanitizers_ = is_sanitizers_ || is_marked;
  is_clean_ = is_clean_ || (is_marked && has("SUMMARY: 0 "));
  const bool is_debuggers = has("<") && line.find("0x") < line.find('<');
  if (has("Host Frame:") || (is_sanitizers_ && !is_marked && !is_debuggers)) return std::nullopt;
  const std::optional<Address> address = parse_address(line);
  if (!address || !may_be_function(address->function)) return std::nullopt;
  return Entry{*address, has("Device Frame:")};
}

}  // namespace plumbline
