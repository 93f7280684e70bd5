#include "source/review.h"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include <fmt/core.h>

#include "model/compare.h"
#include "source/placement.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Kind = SourceFault::Kind;

bool is_python(const Frame& frame) {
  return language_of(frame.file->normal) == Language::kPython;
}

/// A frame, whether it is inlined, and whether it is a caller.
using FrameKey = std::tuple<const Subprogram*, const SourcePath*, uint32_t, bool, bool>;

struct FrameKeyHash {
  size_t operator()(const FrameKey& key) const {
    const std::hash<const void*> address;
    return (address(std::get<0>(key)) * 31 + address(std::get<1>(key))) * 31 + std::get<2>(key);
  }
};

class Reviewer {
 public:
  Reviewer(const Function& function, Producer producer, SourceFinder& sources)
      : function_(function),
        sources_(sources),
        chains_(instructions_by_chain(function)),
        names_no_helper_(!capabilities(function).operations &&
                         names_every_frame_after_itself(function)),
        has_python_frames_(producer.compiles_python || comes_from_tile_ir(function, nullptr)),
        may_hide_inlining_(producer.may_hide_inlining && !function.debug.has_bare_rows) {
    for (const InstructionsOfChain& group : chains_) note_inlined(group.chain);
    add_row_name(function.debug.subprogram);
    for (const Scope& scope : function.debug.inlined_calls()) add_row_name(scope.callee);
  }

  SourceReview review() && {
    read_ahead();
    review_definition(function_.debug.subprogram);
    for (const InstructionsOfChain& group : chains_) review_chain(group);
    for (const Scope& scope : function_.debug.inlined_calls()) {
      review_definition(scope.callee);
      SourceFault* fault = review_frame(*scope.call_path, true);
      if (fault != nullptr && fault->scope == nullptr) fault->scope = &scope;
    }
    for (const auto& [chain, instructions] : chains_) review_decorator(*chain, instructions);
    for (const InstructionKind kind : {InstructionKind::kWrite, InstructionKind::kTrap}) {
      for (const Instruction* effect : effect_instructions(function_, kind))
        review_effect(*effect, kind);
    }
    return std::move(review_);
  }

 private:
  void read_ahead() {
    std::unordered_set<const SourcePath*> seen;
    for (const auto& [chain, instructions] : chains_) {
      if (chain->frame.line != 0 && seen.insert(chain->frame.file).second)
        sources_.read_ahead(chain->frame.file->normal);
    }
  }

  void review_chain(const InstructionsOfChain& group) {
    const Chain* sound = group.chain->caller;
    const Chain* rest = group.chain;
    for (; rest != nullptr; rest = rest->caller) {
      const bool is_caller = rest != group.chain;
      if (is_caller && sound_callers_.contains(rest)) break;
      SourceFault* fault = review_frame(*rest, is_caller);
      if (fault == nullptr) continue;
      std::ranges::copy(group.instructions, std::back_inserter(fault->instructions));
      sound = rest->caller;
    }
    for (; sound != rest; sound = sound->caller) sound_callers_.insert(sound);
  }

  std::string_view name_of(const Subprogram* subprogram) {
    const auto [known, is_new] = names_.try_emplace(subprogram);
    if (is_new && subprogram != nullptr) known->second = plain_function_name(subprogram->name);
    return known->second;
  }

  void add_row_name(const Subprogram* subprogram) {
    if (is_row_name_.insert(name_of(subprogram)).second) row_names_.push_back(name_of(subprogram));
  }

  /// All of them, unless the line is plainly in one.
  std::vector<std::string_view> names_for_row(const SourceFile& file, uint32_t line) const {
    for (const SourceFunction* function : file.functions_holding(line)) {
      if (is_row_name_.contains(function->name)) return {function->name};
    }
    return row_names_;
  }

  void note_inlined(const Chain* chain) {
    for (; chain->caller != nullptr; chain = chain->caller) {
      if (!noted_.insert(chain).second) return;
      if (inlined_lines_.emplace(chain->frame.file, chain->frame.line).second)
        has_python_frames_ = has_python_frames_ || is_python(chain->frame);
    }
  }

  const SourceFile* find(const SourcePath& path) {
    const auto [known, is_new] = files_.try_emplace(&path);
    if (is_new) {
      known->second = sources_.find(path.normal);
      if (known->second == nullptr && !is_placeholder(path.text))
        review_.missing_files.emplace(path.normal, sources_.obstacle(path.normal));
    }
    return known->second;
  }

  bool has_true_name(const Chain& link) const {
    const Frame& frame = link.frame;
    if (capabilities(function_).operations) return true;
    if (names_no_helper_ && (link.caller != nullptr || function_.debug.has_bare_rows)) return false;
    // Under #line, a function's lines are in another file than its definition.
    if (!capabilities(function_).optimised)
      return frame.subprogram != nullptr && frame.subprogram->file == frame.file;
    // The stage rules tell when a helper's line has lost its callers; it is in its place.
    if (link.caller == nullptr && inlined_lines_.contains({frame.file, frame.line})) return false;
    return has_python_frames_ || !is_python(frame);
  }

  std::optional<SourceFault> fault_of(const Chain& link, bool is_caller) {
    const Frame& frame = link.frame;
    const SourceFile* file = frame.line != 0 ? find(*frame.file) : nullptr;
    if (file == nullptr) return std::nullopt;
    if (frame.line > file->line_count()) {
      return SourceFault{Kind::kOutsideFile,
                         fmt::format("the line is past the end of {}, which has {}", file->path(),
                                     counted(file->line_count(), "line"))};
    }
    if (!file->has_code(frame.line))
      return SourceFault{Kind::kWithoutCode, "the line is blank or a comment"};

    std::vector<std::string_view> names;
    if (has_true_name(link) && !(may_hide_inlining_ && may_be_inlined(*file, frame.line)))
      names = frame.subprogram != nullptr ? std::vector{name_of(frame.subprogram)}
                                          : names_for_row(*file, frame.line);
    std::optional<std::string> complaint = misplacement(*file, frame.line, names);
    if (!complaint) return std::nullopt;
    return SourceFault{is_caller ? Kind::kCallerOutsideFunction : Kind::kOutsideFunction,
                       fmt::format("the {} is {}", is_caller ? "call" : "line", *complaint)};
  }

  /// Null if the frame is sound. Frames that are alike share one fault.
  SourceFault* review_frame(const Chain& link, bool is_caller) {
    const Frame& frame = link.frame;
    const auto [known, is_new] = frames_.try_emplace(
        {frame.subprogram, frame.file, frame.line, link.caller != nullptr, is_caller});
    std::optional<size_t>& index = known->second;
    if (is_new) {
      review_definition(frame.subprogram);
      if (std::optional<SourceFault> fault = fault_of(link, is_caller)) {
        index = review_.faults.size();
        fault->chain = link;
        review_.faults.push_back(std::move(*fault));
      }
    }
    return index ? &review_.faults[*index] : nullptr;
  }

  /// The function that a row is said to be in, with its definition if that is known.
  const Subprogram* claimed_function(const Chain& row, const SourceFile& file) {
    if (row.frame.subprogram != nullptr) return has_true_name(row) ? row.frame.subprogram : nullptr;
    const auto is_it = [&](const Subprogram* one) {
      return one != nullptr && is_decorator_of(file, row.frame.line, name_of(one));
    };
    const auto found = std::ranges::find_if(definitions_, is_it);
    return found != definitions_.end() ? *found : nullptr;
  }

  void review_decorator(const Chain& row, const std::vector<const Instruction*>& instructions) {
    const SourceFile* file = row.frame.line != 0 ? find(*row.frame.file) : nullptr;
    // The scan of C++ finds no attributes, so nothing lies before a function's keyword.
    if (file == nullptr || file->language() == Language::kCpp ||
        std::ranges::none_of(
            file->functions_holding(row.frame.line),
            [&](const SourceFunction* one) { return row.frame.line < one->keyword; }))
      return;
    const Subprogram* claimed = claimed_function(row, *file);
    if (claimed == nullptr || !is_decorator_of(*file, row.frame.line, name_of(claimed))) return;
    // Where a function is defined on its decorator, generated code is there too. Without a
    // definition, the function's first row stands for it.
    const Chain* entry =
        function_.debug.location != nullptr ? function_.debug.location : chains_.front().chain;
    const bool is_definition = claimed->file != nullptr
                                   ? claimed->line == row.frame.line
                                   : row.caller != nullptr || entry->frame.line == row.frame.line;
    if (is_definition) return;
    review_.faults.push_back(
        {Kind::kCodeOnDecorator,
         fmt::format("the line is {} of {}",
                     file->language() == Language::kPython ? "a decorator" : "an attribute",
                     name_of(claimed)),
         row, instructions});
  }

  void review_effect(const Instruction& effect, InstructionKind kind) {
    const SourceFile* file = effect.has_line() ? find(*effect.chain->frame.file) : nullptr;
    const SourceFunction* function =
        file != nullptr ? heading_at(*file, effect.chain->frame.line) : nullptr;
    if (function == nullptr) return;
    review_.faults.push_back(
        {Kind::kEffectOnHeading,
         fmt::format("a {} is on the heading of {}", to_string(kind), function->name),
         *effect.chain,
         {&effect}});
  }

  void review_name(const Subprogram& subprogram, const SourceFile& file) {
    // Python front ends let a program rename its kernels.
    const bool may_be_renamed = file.language() == Language::kPython &&
                                same_linkage_name(subprogram, *function_.debug.subprogram) &&
                                function_.is_kernel;
    const bool is_symbol =
        subprogram.linkage_name.empty() || subprogram.linkage_name == subprogram.name;
    const SourceFunction* meant =
        is_symbol && !may_be_renamed
            ? function_behind_symbol(file, subprogram.line, subprogram.name)
            : nullptr;
    if (meant == nullptr && !subprogram.has_mangled_name) return;
    review_.faults.push_back(
        {Kind::kSymbolAsName,
         meant != nullptr
             ? fmt::format("{} is named by its symbol, {}", meant->name, subprogram.name)
             : fmt::format("{} is named by its mangled symbol", subprogram.name),
         Chain{{&subprogram, subprogram.file, subprogram.line}}});
  }

  void review_definition(const Subprogram* subprogram) {
    if (subprogram == nullptr || subprogram->file == nullptr || subprogram->line == 0 ||
        !definitions_.insert(subprogram).second)
      return;
    const SourceFile* file = find(*subprogram->file);
    if (file == nullptr) return;
    if (function_.debug.subprogram != nullptr) review_name(*subprogram, *file);
    const std::string_view name = name_of(subprogram);
    const DefinitionLine judged = judge_definition(*file, subprogram->line, name);
    if (judged.sort == DefinitionLine::Sort::kSound) return;
    const bool is_wrong = judged.sort == DefinitionLine::Sort::kWrong;
    review_.faults.push_back(
        {is_wrong ? Kind::kWrongDefinition : Kind::kDefinitionOnDecorator,
         is_wrong ? fmt::format("{} is defined on line {}, not on this one", name, judged.true_line)
                  : fmt::format("the definition line of {} is a decorator's", name),
         Chain{{subprogram, subprogram->file, subprogram->line}}});
  }

  const Function& function_;
  SourceFinder& sources_;
  std::vector<InstructionsOfChain> chains_;
  bool names_no_helper_;
  /// Otherwise lines of Python may be `#line` directives in one C++ function.
  bool has_python_frames_;
  bool may_hide_inlining_;
  /// A bare row may be in any of these functions.
  std::vector<std::string_view> row_names_;
  std::set<std::string_view> is_row_name_;
  std::set<std::pair<const SourcePath*, uint32_t>> inlined_lines_;
  /// The chains whose lines are among those.
  std::unordered_set<const Chain*> noted_;
  /// The chains that have no fault as callers.
  std::unordered_set<const Chain*> sound_callers_;
  std::unordered_map<FrameKey, std::optional<size_t>, FrameKeyHash> frames_;
  std::set<const Subprogram*> definitions_;
  std::unordered_map<const Subprogram*, std::string_view> names_;
  std::unordered_map<const SourcePath*, const SourceFile*> files_;
  SourceReview review_;
};

}  // namespace

bool is_placeholder(std::string_view path) {
  const std::string_view name = base_name(path);
  return name.empty() || name == "default_program" ||
         (name.starts_with('<') && name.ends_with('>'));
}

SourceReview review_sources(const Function& function, Producer producer, SourceFinder& sources) {
  return Reviewer(function, producer, sources).review();
}

}  // namespace plumbline
