#include "inspect/outline.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/core.h>

#include "manifest/pinned_code.h"
#include "source/libraries.h"

namespace plumbline {
namespace {

std::string_view last_components(std::string_view path, size_t count) {
  size_t start = path.size();
  for (; count > 0 && start != std::string_view::npos && start > 0; --count)
    start = path.rfind('/', start - 1);
  return start == std::string_view::npos ? path : path.substr(start + (count == 0 ? 1 : 0));
}

class Outliner {
 public:
  Outliner(Outline& outline, const FileNames& names, SourceFinder& sources)
      : outline_(outline), names_(names), sources_(sources) {}

  void add(const Chain& chain, const Instruction& instruction, bool is_end) {
    OutlineChain& known = outline_.chains[text_of(chain)];
    known.has_effect = known.has_effect || instruction.effect() != InstructionKind::kOther ||
                       instruction.kind == InstructionKind::kWrite ||
                       instruction.kind == InstructionKind::kTrap;
    known.has_work = known.has_work || known.has_effect || (instruction.work() > 0 && !is_end);
    if (!known.frames.empty()) return;
    for (const Frame* frame : frames_of(&chain)) known.frames.push_back(frame_of(*frame));
  }

 private:
  OutlineFrame frame_of(const Frame& frame) const {
    const SourceFile* source = sources_.find(frame.file->normal);
    return {std::string(frame.subprogram != nullptr ? plain_function_name(frame.subprogram->name)
                                                    : "?"),
            names_.name_of(*frame.file), frame.line, belongs_to_a_compiler(frame.file->normal),
            source != nullptr ? source->statement_at(frame.line).first : frame.line};
  }

  /// Adds the chain's frames, and each caller's part of it.
  std::string text_of(const Chain& chain) {
    const Frame& frame = chain.frame;
    std::string text = frame_of(frame).text();
    if (frame.line != 0) outline_.frames.insert(text);
    if (chain.caller != nullptr) {
      if (!callers_.contains(chain.caller)) callers_.emplace(chain.caller, text_of(*chain.caller));
      text += " < " + callers_.at(chain.caller);
    }
    outline_.chains_and_callers.insert(text);
    return text;
  }

  Outline& outline_;
  const FileNames& names_;
  SourceFinder& sources_;
  std::unordered_map<const Chain*, std::string> callers_;
};

}  // namespace

std::string OutlineFrame::text() const {
  return fmt::format("{} {}:{}", name, file, line);
}

FileNames::FileNames(std::span<const Artifact* const> base, std::span<const Artifact* const> head) {
  add_build(base);
  add_build(head);
}

void FileNames::add_build(std::span<const Artifact* const> artifacts) {
  std::map<std::string_view, std::set<std::string_view>> by_base_name;
  for (const Artifact* artifact : artifacts) {
    for (const Function& function : artifact->functions) {
      for (const Chain* chain : distinct_chains(function)) {
        for (const Frame* frame : frames_of(chain))
          by_base_name[base_name(frame->file->normal)].insert(frame->file->normal);
      }
    }
  }
  for (const auto& [name, paths] : by_base_name) {
    std::set<std::string_view> ends;
    for (size_t count = 2; paths.size() > 1 && ends.size() < paths.size(); ++count) {
      ends.clear();
      for (const std::string_view path : paths) ends.insert(last_components(path, count));
      size_t& needed = components_[std::string(name)];
      needed = std::max(needed, count);
    }
  }
}

std::string FileNames::name_of(const SourcePath& file) const {
  const auto needed = components_.find(base_name(file.normal));
  return std::string(
      last_components(file.normal, needed != components_.end() ? needed->second : 1));
}

Outline outline_of(const Function& function, const FileNames& names, SourceFinder& sources) {
  Outline outline{function.debug.mode, digest_of_code(function)};
  Outliner outliner(outline, names, sources);
  for (const Instruction& instruction : function.instructions) {
    const bool is_located = instruction.has_line() && function.debug.mode != Mode::kNone;
    if (!instruction.is_in_callee()) {
      const size_t count = count_of(function, instruction);
      outline.located.total += count;
      if (is_located) outline.located.kept += count;
    }
    if (!is_located) continue;
    std::vector<Chain> chains = likely_chains(function, instruction);
    if (chains.empty()) chains = {*instruction.chain};
    // Machine code ends in an exit and a branch to itself.
    const bool is_end =
        capabilities(function).addresses && &instruction == &function.instructions.back();
    for (const Chain& chain : chains) outliner.add(chain, instruction, is_end);
  }
  for (const Variable* parameter : function.debug.parameters()) {
    outline.parameters.insert(fmt::format("{}: {}", parameter->name, plain_name(parameter->type)));
  }
  return outline;
}

}  // namespace plumbline
