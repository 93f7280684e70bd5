#include <fmt/core.h>

#include "inspect/dump.h"
#include "inspect/dump_variables.h"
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

std::string operation_text(const Instruction& instruction) {
  const std::string value = instruction.constant() != nullptr
                                ? " " + to_string(instruction.constant()->shortest_literal())
                                : "";
  return fmt::format("  {:<24} {}", std::string(instruction.op) + value,
                     chain_text(instruction.chain));
}

std::string_view kind_text(InstructionKind kind) {
  return kind == InstructionKind::kOther ? "" : to_string(kind);
}

std::string statement_text(const Instruction& instruction) {
  return fmt::format("  {:>6} {:<6} {:<24} {}", instruction.begin, kind_text(instruction.kind),
                     instruction.op, chain_text(instruction.chain));
}

std::string instructions_text(const Function& function, const Instruction& instruction) {
  std::string text =
      fmt::format("  {:04x}-{:04x} {:<5} {}", instruction.begin, instruction.end,
                  kind_text(instruction.kind != InstructionKind::kOther ? instruction.kind
                                                                        : instruction.ptx_kind()),
                  chain_text(instruction.chain));
  if (const std::optional<uint32_t> mapped = instruction.mapped_operation())
    text += fmt::format(" [{}]", function.code->listed_operations()[*mapped]);
  return text;
}

std::string heading(const Function& function) {
  std::string text =
      fmt::format("{} {}", function.is_kernel ? "kernel" : "function", function.symbol);
  if (!function.section.empty()) text += " in " + function.section;
  if (function.debug.subprogram != nullptr && function.debug.subprogram->file != nullptr) {
    text += ", subprogram " + describe(*function.debug.subprogram);
  }
  return text;
}

std::string instruction_text(const Function& function, const Instruction& instruction) {
  if (capabilities(function).operations) return operation_text(instruction);
  return capabilities(function).addresses ? instructions_text(function, instruction)
                                          : statement_text(instruction);
}

std::string variable_text(const Function& function, const Variable& variable) {
  std::string text = variable.argument == 0
                         ? "  variable " + variable.name
                         : fmt::format("  parameter {} {}: {}", variable.argument, variable.name,
                                       plain_name(variable.type));
  if (variable.owner != nullptr && variable.owner != function.debug.subprogram)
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
    if (const std::optional<Signature>& signature = function.debug.signature) {
      line(fmt::format("  signature {}({})",
                       signature->return_type.empty() ? "void" : signature->return_type,
                       join(signature->parameter_types, ", ")));
    }
    for (const Variable* variable : briefly_listed_variables(function))
      line(variable_text(function, *variable));
    for (const Instruction& instruction : function.instructions)
      line(instruction_text(function, instruction));
    for (const Scope& scope : function.debug.inlined_calls()) {
      const std::string range =
          capabilities(function).addresses
              ? fmt::format("{:04x}-{:04x}", scope.hull().begin, scope.hull().end)
              : fmt::format("{}-{}", scope.hull().begin, scope.hull().end);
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
