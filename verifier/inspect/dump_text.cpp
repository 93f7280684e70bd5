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

std::string instructions_text(const Function& function, const Site& site) {
  std::string text = fmt::format("  {:04x}-{:04x} {:<5} {}", site.begin, site.end,
                                 site.kind == SiteKind::kOther ? "" : to_string(site.kind),
                                 chain_text(site.chain));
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

}  // namespace

std::string dump_text(const Artifact& artifact) {
  std::string text;
  const auto line = [&](std::string_view content) { text += printable(content) + '\n'; };
  const bool is_cubin = artifact.stage == Stage::kCubin;
  line(fmt::format("{}: {} {}, mode {}", artifact.path, to_string(artifact.stage),
                   is_cubin ? artifact.arch : artifact.format_version, to_string(artifact.mode)));
  for (const Tool& tool : artifact.tools)
    line(trim(fmt::format("made by {} {}", tool.name, tool.version)));
  for (const Irregularity& irregularity : artifact.irregularities)
    line("irregular: " + irregularity.detail);
  for (const Function& function : artifact.functions) {
    line("");
    line(heading(function));
    for (const Site& site : function.sites)
      line(is_cubin ? instructions_text(function, site) : operation_text(site));
    for (const InlinedScope& scope : function.scopes) {
      line(fmt::format("  {:04x}-{:04x} inlined {} < {}", scope.begin, scope.end,
                       describe(*scope.callee), chain_text(scope.call_path)));
    }
  }
  return text;
}

}  // namespace plumbline
