#include "inspect/address.h"

#include <charconv>
#include <functional>

#include "readers/source_name.h"
#include "source/source_file.h"
#include "support/error.h"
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
      return Address{std::string(trim(rest.substr(end + 1))), *offset};
    }
  }
  return Address{std::string(trim(rest)), *offset};
}

std::string without_spaces(std::string_view text) {
  std::string packed(text);
  std::erase(packed, ' ');
  return packed;
}

/// `halve` for `void ns::halve<3>(float*)`.
std::string_view bare_name(std::string_view name) {
  name = trim(name.substr(0, name.find_first_of("(<", 1)));
  return plain_function_name(name.substr(name.rfind(' ') + 1));
}

}  // namespace

std::optional<Address> parse_address(std::string_view line) {
  for (size_t plus = 0; (plus = line.find('+', plus + 1)) != std::string_view::npos;) {
    std::string_view rest = trim(line.substr(plus + 1));
    const std::optional<uint64_t> offset = take_offset(rest);
    const std::string_view before = line.substr(0, plus);
    const std::string_view name =
        rest.starts_with('>') ? trim(inside_angle_bracket(before)) : after_label(before);
    if (offset && !name.empty()) return Address{std::string(name), *offset};
  }
  return parse_offset_first(line);
}

const Function& function_named(std::span<const Artifact> cubins, std::string_view name) {
  using Test = std::function<bool(const Function&)>;
  // From the most exact. A debugger leaves out a template's return type, and a sanitizer does not.
  const Test by_symbol = [&](const Function& each) { return each.symbol == name; };
  const Test by_signature = [&](const Function& each) {
    const std::string whole = without_spaces(demangled(each.symbol));
    return whole == without_spaces(name) || whole == "void" + without_spaces(name);
  };
  const Test by_source_name = [&](const Function& each) {
    return source_name_of(each.symbol) == bare_name(name);
  };
  for (const Test& matches : {by_symbol, by_signature, by_source_name}) {
    std::vector<const Function*> found;
    for (const Artifact& cubin : cubins) {
      for (const Function& each : cubin.functions) {
        if (matches(each) &&
            std::ranges::find(found, each.symbol, &Function::symbol) == found.end())
          found.push_back(&each);
      }
    }
    if (found.size() == 1) return *found.front();
    if (found.size() > 1) {
      fail("'{}' could be any of {}", name, abbreviate(join(found, ", ", &Function::symbol), 400));
    }
  }
  fail("there is no function '{}'", name);
}

}  // namespace plumbline
