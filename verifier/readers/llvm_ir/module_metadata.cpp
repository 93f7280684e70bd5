#include "readers/llvm_ir/module_metadata.h"

#include <algorithm>

namespace plumbline::llvm_ir {
namespace {

/// 3 for `i32 3`.
std::optional<uint32_t> integer_in(const Node::Field& field) {
  const std::optional<uint64_t> number =
      parse_number(field.value.substr(field.value.find_last_of(" \t\r\n") + 1));
  return number && *number <= UINT32_MAX ? std::optional<uint32_t>(*number) : std::nullopt;
}

std::string symbol_in(const Node::Field& field) {
  Scanner in(field.value);
  while (!in.peek().is_end() && !in.peek().text.starts_with('@')) in.take();
  return unquoted(in.peek().text);
}

}  // namespace

ModuleMetadata read_module_metadata(Metadata& metadata) {
  ModuleMetadata module{.has_debug_nodes = metadata.has_debug_nodes()};
  // clang writes `nvvmir.version` too, and Triton inherits it from libdevice.
  bool is_for_llvm = std::ranges::any_of(metadata.listed("!llvm.ident"), [](const Node* node) {
    return node->at("").find("clang version") != std::string_view::npos;
  });
  for (const Node* flag : metadata.listed("!llvm.module.flags")) {
    if (flag->fields.size() != 3) continue;
    const std::string name = unquoted(flag->fields[1].value);
    is_for_llvm = is_for_llvm || name == "nvvm-reflect-ftz";
    if (name != "Debug Info Version") continue;
    module.debug_version_merge = integer_in(flag->fields[0]).value_or(0);
    module.debug_version = integer_in(flag->fields[2]).value_or(0);
  }
  for (const Node* version : metadata.listed("!nvvmir.version")) {
    module.nvvm_version_lengths.push_back(static_cast<size_t>(std::ranges::count_if(
        version->fields, [](const Node::Field& field) { return integer_in(field).has_value(); })));
  }
  module.is_for_nvvm = !module.nvvm_version_lengths.empty() && !is_for_llvm;
  return module;
}

std::set<std::string> annotated_kernels(Metadata& metadata) {
  std::set<std::string> kernels;
  for (const Node* annotation : metadata.listed("!nvvm.annotations")) {
    const std::vector<Node::Field>& fields = annotation->fields;
    for (size_t at = 1; at + 1 < fields.size(); at += 2) {
      if (unquoted(fields[at].value) == "kernel" && integer_in(fields[at + 1]) == 1U) {
        kernels.insert(symbol_in(fields.front()));
      }
    }
  }
  return kernels;
}

}  // namespace plumbline::llvm_ir
