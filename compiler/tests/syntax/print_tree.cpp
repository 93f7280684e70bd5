// Prints each node of a Python file: kind, depth, span and what it spells.

#include <cstdio>
#include <exception>
#include <span>

#include <fmt/format.h>

#include "syntax/parse.h"

namespace plumbline::compiler {
namespace {

std::string spelling(const Node& node) {
  if (node.kind != NodeKind::kConstant) return node.text;
  if (const auto* truth = std::get_if<bool>(&node.literal)) return *truth ? "True" : "False";
  if (const auto* integer = std::get_if<Integer>(&node.literal)) return fmt::format("{}", *integer);
  if (const auto* real = std::get_if<double>(&node.literal)) return fmt::format("{:.17e}", *real);
  if (const auto* text = std::get_if<std::string>(&node.literal)) {
    return fmt::format("'{:02x}",
                       fmt::join(std::vector<unsigned char>(text->begin(), text->end()), ""));
  }
  if (std::holds_alternative<UnsupportedLiteral>(node.literal)) return "unsupported";
  return std::holds_alternative<NoneLiteral>(node.literal) ? "None" : "Ellipsis";
}

void print(const Node& node, int depth) {
  const std::string_view kind = info_of(node.kind).name;
  if (!kind.empty()) {
    const auto [begin, end] = node.span;
    fmt::print("{} {} {}:{}-{}:{} {}\n", kind, depth, begin.line, begin.column, end.line,
               end.column, spelling(node));
  }
  for (size_t index = 0; index < node.children.size(); ++index) {
    // In CPython a default is beside its parameter.
    const bool is_inside = !kind.empty() && (node.kind != NodeKind::kParameter || index == 0);
    if (node.children[index] != nullptr) print(*node.children[index], depth + (is_inside ? 1 : 0));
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
