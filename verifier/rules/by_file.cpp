#include "rules/by_file.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

namespace plumbline {

bool is_tile_ir_listing(std::string_view file_name) {
  constexpr size_t kLength = kTileIrListingPrefix.size();
  return file_name.starts_with(kTileIrListingPrefix) && file_name.size() > kLength &&
         file_name.find_first_not_of("0123456789abcdef", kLength) == std::string_view::npos;
}

bool is_generated(const SourcePath& file) {
  const std::string_view name = base_name(file.text);
  return name == "<unknown>" || name == "-" || is_tile_ir_listing(name);
}

void report_files(const FunctionSubject& subject,
                  const std::function<bool(const SourcePath&)>& objects, std::string_view complaint,
                  Findings& findings) {
  const Function& function = subject.function;
  // As a rule there is no such file at all, and an artifact has far fewer files than frames.
  const auto& paths = subject.artifact.locations.paths();
  if (paths.size() < function.instructions.size() &&
      std::ranges::none_of(paths, [&](const auto& one) { return objects(one.second); }))
    return;
  // A file's index in `findings`, or nothing if there is no objection to it.
  std::unordered_map<const SourcePath*, std::optional<size_t>> files;
  const SourcePath* last_clean = nullptr;
  const auto visit = [&](const Chain* chain, const Instruction* instruction, const Scope* scope) {
    for (const Chain* rest = chain; rest != nullptr; rest = rest->caller) {
      const SourcePath* file = rest->frame.file;
      if (file == last_clean) continue;
      const auto [known, is_new] = files.try_emplace(file);
      std::optional<size_t>& index = known->second;
      if (is_new && objects(*file)) {
        index = findings.size();
        findings.push_back({.message = fmt::format("\"{}\" {}", file->text, complaint),
                            .actual = *chain,
                            .scope = scope,
                            .file = file});
      }
      if (!index) {
        last_clean = file;
        continue;
      }

      std::vector<const Instruction*>& instructions = findings[*index].instructions;
      if (instruction != nullptr && (instructions.empty() || instructions.back() != instruction))
        instructions.push_back(instruction);
    }
  };
  for (const Instruction& instruction : function.instructions)
    visit(instruction.chain, &instruction, nullptr);
  for (const Scope& scope : function.debug.inlined_calls()) visit(scope.call_path, nullptr, &scope);
}

}  // namespace plumbline
