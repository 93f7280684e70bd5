// Prints each node of a Python file: kind, depth, span and what it spells.

#include <cstdio>
#include <exception>
#include <span>

#include <fmt/format.h>

#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

std::string spelling(const ast::Constant& constant) {
  const LiteralValue& literal = constant.literal;
  if (const auto* truth = std::get_if<bool>(&literal)) return *truth ? "True" : "False";
  if (const auto* integer = std::get_if<Integer>(&literal)) return fmt::format("{}", *integer);
  if (const auto* real = std::get_if<double>(&literal)) return fmt::format("{:.17e}", *real);
  if (const auto* text = std::get_if<std::string>(&literal)) {
    return fmt::format("'{:02x}",
                       fmt::join(std::vector<unsigned char>(text->begin(), text->end()), ""));
  }
  if (std::holds_alternative<UnsupportedLiteral>(literal)) return "unsupported";
  return std::holds_alternative<NoneLiteral>(literal) ? "None" : "Ellipsis";
}

std::string spelling(const ast::Alias& alias) {
  return alias.new_name.empty() ? alias.source : alias.source + " as " + alias.new_name;
}

template <typename Fields>
std::string spelling(const Fields& fields) {
  if constexpr (requires { fields.name; }) return fields.name == "<lambda>" ? "" : fields.name;
  if constexpr (requires { fields.symbol; }) return fields.symbol;
  if constexpr (requires { fields.word; }) return fields.word;
  if constexpr (requires { fields.module; }) return fields.module;
  if constexpr (requires { fields.conversion; }) return fields.conversion;
  if constexpr (requires { fields.rest; }) return fields.rest;
  if constexpr (requires { fields.names; }) return fmt::format("{}", fmt::join(fields.names, ","));
  return "";
}

void print(const Node& node, int depth) {
  const std::string_view kind = info_of(node.kind).name;
  if (!kind.empty()) {
    const auto [begin, end] = node.span;
    fmt::print("{} {} {}:{}-{}:{} {}\n", kind, depth, begin.line, begin.column, end.line,
               end.column,
               std::visit([](const auto& fields) { return spelling(fields); }, node.fields));
  }
  const auto* parameter = node.as<ast::Parameter>();
  for (const Node* child : node.children) {
    // In CPython a default is beside its parameter.
    const bool is_beside = parameter != nullptr && child == parameter->default_value;
    print(*child, kind.empty() || is_beside ? depth : depth + 1);
  }
}

}  // namespace
}  // namespace plumbline::compiler

int main(int count, char** values) {
  try {
    for (const char* path : std::span(values, count).subspan(1)) {
      const auto file = plumbline::compiler::read_source_file(path);
      plumbline::compiler::print(*plumbline::compiler::parse_module(file).root, 0);
    }
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
