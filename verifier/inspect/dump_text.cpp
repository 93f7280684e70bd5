#include <fmt/core.h>

#include "inspect/dump.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::string frame_text(const Frame* frame) {
  std::string text = frame->subprogram != nullptr ? frame->subprogram->name + " " : "";
  text += fmt::format("{}:{}", frame->file->text, frame->line);
  return frame->column ? fmt::format("{}:{}", text, *frame->column) : text;
}

std::string chain_text(const Chain* chain) {
  return chain != nullptr ? join(frames_of(chain), " < ", frame_text) : "unknown";
}

std::string operation_text(const Site& site) {
  const std::string value =
      site.constant != nullptr ? " " + to_string(site.constant->shortest_literal()) : "";
  return fmt::format("  {:<24} {}", std::string(site.op) + value, chain_text(site.chain));
}

std::string_view kind_text(SiteKind kind) {
  return kind == SiteKind::kOther ? "" : to_string(kind);
}

std::string statement_text(const Site& site) {
  return fmt::format("  {:>6} {:<6} {:<24} {}", site.begin, kind_text(site.kind), site.op,
                     chain_text(site.chain));
}

std::string instructions_text(const Function& function, const Site& site) {
  std::string text = fmt::format(
      "  {:04x}-{:04x} {:<5} {}", site.begin, site.end,
      kind_text(site.kind != SiteKind::kOther ? site.kind : site.ptx_kind), chain_text(site.chain));
  if (site.mapped_operation)
    text += fmt::format(" [{}]", function.mapped_operations[*site.mapped_operation]);
  return text;
}

std::string heading(const Function& function) {
  std::string text =
      fmt::format("{} {}", function.is_kernel ? "kernel" : "function", function.symbol);
  if (!function.section.empty()) text += " in " + function.section;
  if (function.subprogram != nullptr && function.subprogram->file != nullptr) {
    text += ", subprogram " + describe(*function.subprogram);
  }
  return text;
}

std::string site_text(const Function& function, const Site& site) {
  if (function.stage == Stage::kBytecode) return operation_text(site);
  return function.stage == Stage::kCubin ? instructions_text(function, site) : statement_text(site);
}

std::string variable_text(const Function& function, const Variable& variable) {
  std::string text =
      variable.argument == 0
          ? "  variable " + variable.name
          : fmt::format("  parameter {} {}: {}", variable.argument, variable.name, variable.type);
  if (variable.owner != nullptr && variable.owner != function.subprogram)
    text += " of " + variable.owner->name;
  return text;
}

std::string artifact_text(const Artifact& artifact) {
  std::string text;
  const auto line = [&](std::string_view content) { text += printable(content) + '\n'; };
  std::vector<std::string_view> words = {to_string(artifact.stage), artifact.format_version,
                                         artifact.arch};
  std::erase(words, "");
  line(fmt::format("{}: {}, mode {}", artifact.name(), join(words, " "), to_string(artifact.mode)));
  for (const Tool& tool : artifact.tools)
    line(trim(fmt::format("made by {} {}", tool.name, tool.version)));
  for (const Irregularity& irregularity : artifact.irregularities)
    line("irregular: " + irregularity.detail);

  for (const Function& function : artifact.functions) {
    line("");
    line(heading(function));
    if (const std::optional<Signature>& signature = function.signature) {
      line(fmt::format("  signature {}({})",
                       signature->return_type.empty() ? "void" : signature->return_type,
                       join(signature->parameter_types, ", ")));
    }
    for (const Variable& variable : function.variables) line(variable_text(function, variable));
    for (const Site& site : function.sites) line(site_text(function, site));
    for (const InlinedScope& scope : function.scopes) {
      const std::string range = artifact.stage == Stage::kCubin
                                    ? fmt::format("{:04x}-{:04x}", scope.begin, scope.end)
                                    : fmt::format("{}-{}", scope.begin, scope.end);
      line(fmt::format("  {} inlined {} < {}", range, describe(*scope.callee),
                       chain_text(scope.call_path)));
    }
  }
  return text;
}

}  // namespace

std::string dump_text(std::span<const Artifact> artifacts) {
  return join(artifacts, "\n", artifact_text);
}

}  // namespace plumbline
