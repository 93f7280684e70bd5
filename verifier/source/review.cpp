#include "source/review.h"

#include <algorithm>
#include <span>
#include <utility>

#include <fmt/core.h>

#include "model/compare.h"
#include "source/placement.h"
#include "support/flat_map.h"
#include "support/lazy.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Kind = SourceFault::Kind;

bool is_python(const Frame& frame) {
  return language_of(frame.file->normal) == Language::kPython;
}

/// What the verdict on a frame depends on.
struct FrameKey {
  const Subprogram* subprogram = nullptr;
  const SourcePath* file = nullptr;
  uint32_t line = 0;
  bool is_inlined = false;
  bool is_caller = false;

  bool operator==(const FrameKey&) const = default;
};

struct FrameKeyHash {
  size_t operator()(const FrameKey& key) const {
    const std::hash<const void*> address;
    return (address(key.subprogram) * 1000003 + address(key.file)) * 1000003 + key.line;
  }
};

/// The lines of the frames that have a caller.
struct InlinedLines {
  /// Only their files and lines are set.
  FlatSet<FrameKey, FrameKeyHash> all;
  bool has_python = false;
};

InlinedLines inlined_lines_of(std::span<const Chain* const> chains) {
  InlinedLines lines;
  FlatSet<const Chain*> seen;
  for (const Chain* chain : chains) {
    for (; chain->caller != nullptr && seen.insert(chain).second; chain = chain->caller) {
      if (lines.all.insert({.file = chain->frame.file, .line = chain->frame.line}).second)
        lines.has_python = lines.has_python || is_python(chain->frame);
    }
  }
  return lines;
}

class Reviewer {
 public:
  Reviewer(const Function& function, Producer producer, SourceFinder& sources)
      : function_(function),
        sources_(sources),
        chains_(distinct_chains(function)),
        names_no_helper_(!capabilities(function).operations &&
                         names_every_frame_after_itself(function)),
        compiles_python_(producer.compiles_python || comes_from_tile_ir(function, nullptr)),
        may_hide_inlining_(producer.may_hide_inlining && !function.debug.has_bare_rows) {}

  SourceReview review() && {
    read_ahead();
    review_definition(function_.debug.subprogram);
    for (size_t index = 0; index < chains_.size(); ++index) review_chain(index);
    for (const Scope& scope : function_.debug.inlined_calls()) {
      review_definition(scope.callee);
      SourceFault* fault = review_frame(*scope.call_path, true);
      if (fault != nullptr && fault->scope == nullptr) fault->scope = &scope;
    }
    for (size_t index = 0; may_have_decorators_ && index < chains_.size(); ++index)
      review_decorator(index);
    for (const InstructionKind kind : {InstructionKind::kWrite, InstructionKind::kTrap}) {
      for (const Instruction* effect : effect_instructions(function_, kind))
        review_effect(*effect, kind);
    }
    return std::move(review_);
  }

 private:
  void read_ahead() {
    FlatSet<const SourcePath*> seen;
    for (const Chain* chain : chains_) {
      if (chain->frame.line != 0 && seen.insert(chain->frame.file).second)
        sources_.read_ahead(chain->frame.file->normal);
    }
  }

  /// `index` is among `chains_`.
  const std::vector<const Instruction*>& instructions_of(size_t index) const {
    return instructions_.get([&] { return instructions_by_chain(function_); })[index].instructions;
  }

  const InlinedLines& inlined_lines() const {
    return inlined_lines_.get([&] { return inlined_lines_of(chains_); });
  }

  void review_chain(size_t index) {
    const Chain* sound = chains_[index]->caller;
    const Chain* rest = chains_[index];
    for (; rest != nullptr; rest = rest->caller) {
      const bool is_caller = rest != chains_[index];
      if (is_caller && sound_callers_.contains(rest)) break;
      SourceFault* fault = review_frame(*rest, is_caller);
      if (fault == nullptr) continue;
      std::ranges::copy(instructions_of(index), std::back_inserter(fault->instructions));
      sound = rest->caller;
    }
    for (; sound != rest; sound = sound->caller) sound_callers_.insert(sound);
  }

  std::string_view name_of(const Subprogram* subprogram) {
    if (subprogram == nullptr) return "";
    return names_.get(subprogram, [&] { return plain_function_name(subprogram->name); });
  }

  /// The functions that a bare row may be in: all of them, unless the line is plainly in one.
  std::vector<std::string_view> names_for_row(const SourceFile& file, uint32_t line) {
    if (row_names_.keys().empty()) {
      row_names_.insert(name_of(function_.debug.subprogram));
      for (const Scope& scope : function_.debug.inlined_calls())
        row_names_.insert(name_of(scope.callee));
    }
    for (const SourceFunction* function : file.functions_holding(line)) {
      if (row_names_.contains(function->name)) return {function->name};
    }
    return row_names_.keys();
  }

  const SourceFile* find(const SourcePath& path) {
    return files_.get(&path, [&] {
      const SourceFile* file = sources_.find(path.normal);
      if (file == nullptr && !is_placeholder(path.text))
        review_.missing_files.emplace(path.normal, sources_.obstacle(path.normal));
      // The scan of C++ finds no attributes, so nothing lies before a function's keyword.
      may_have_decorators_ |= file != nullptr && file->language() != Language::kCpp;
      return file;
    });
  }

  bool has_true_name(const Chain& link) const {
    const Frame& frame = link.frame;
    if (capabilities(function_).operations) return true;
    if (names_no_helper_ && (link.caller != nullptr || function_.debug.has_bare_rows)) return false;
    // Under #line, a function's lines are in another file than its definition.
    if (!capabilities(function_).optimised)
      return frame.subprogram != nullptr && frame.subprogram->file == frame.file;
    // The stage rules tell when a helper's line has lost its callers; it is in its place.
    if (link.caller == nullptr &&
        inlined_lines().all.contains({.file = frame.file, .line = frame.line}))
      return false;
    // Otherwise lines of Python may be `#line` directives in one C++ function.
    return compiles_python_ || !is_python(frame) || inlined_lines().has_python;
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

    // Nearly every frame ends here.
    const std::string_view name = name_of(frame.subprogram);
    if (!name.empty() &&
        file->any_holding(frame.line, [&](const SourceFunction& one) { return one.name == name; }))
      return std::nullopt;

    std::vector<std::string_view> names;
    if (has_true_name(link) && !(may_hide_inlining_ && may_be_inlined(*file, frame.line)))
      names = frame.subprogram != nullptr ? std::vector{name} : names_for_row(*file, frame.line);
    std::optional<std::string> complaint = misplacement(*file, frame.line, names);
    if (!complaint) return std::nullopt;
    return SourceFault{is_caller ? Kind::kCallerOutsideFunction : Kind::kOutsideFunction,
                       fmt::format("the {} is {}", is_caller ? "call" : "line", *complaint)};
  }

  /// Null if the frame is sound. Frames that are alike share one fault.
  SourceFault* review_frame(const Chain& link, bool is_caller) {
    const Frame& frame = link.frame;
    const FrameKey key{frame.subprogram, frame.file, frame.line, link.caller != nullptr, is_caller};
    const std::optional<size_t> index = frames_.get(key, [&]() -> std::optional<size_t> {
      review_definition(frame.subprogram);
      std::optional<SourceFault> fault = fault_of(link, is_caller);
      if (!fault) return std::nullopt;
      fault->chain = link;
      review_.faults.push_back(std::move(*fault));
      return review_.faults.size() - 1;
    });
    return index ? &review_.faults[*index] : nullptr;
  }

  /// The function that a row is said to be in, with its definition if that is known.
  const Subprogram* claimed_function(const Chain& row, const SourceFile& file) {
    if (row.frame.subprogram != nullptr) return has_true_name(row) ? row.frame.subprogram : nullptr;
    const auto is_it = [&](const Subprogram* one) {
      return one != nullptr && is_decorator_of(file, row.frame.line, name_of(one));
    };
    const auto found = std::ranges::find_if(definitions_.keys(), is_it);
    return found != definitions_.keys().end() ? *found : nullptr;
  }

  void review_decorator(size_t index) {
    const Chain& row = *chains_[index];
    const SourceFile* file = row.frame.line != 0 ? find(*row.frame.file) : nullptr;
    const auto is_before = [&](const SourceFunction& one) { return row.frame.line < one.keyword; };
    if (file == nullptr || !file->any_holding(row.frame.line, is_before)) return;
    const Subprogram* claimed = claimed_function(row, *file);
    if (claimed == nullptr || !is_decorator_of(*file, row.frame.line, name_of(claimed))) return;
    // Where a function is defined on its decorator, generated code is there too. Without a
    // definition, the function's first row stands for it.
    const Chain* entry =
        function_.debug.location != nullptr ? function_.debug.location : chains_.front();
    const bool is_definition = claimed->file != nullptr
                                   ? claimed->line == row.frame.line
                                   : row.caller != nullptr || entry->frame.line == row.frame.line;
    if (is_definition) return;
    review_.faults.push_back(
        {Kind::kCodeOnDecorator,
         fmt::format("the line is {} of {}",
                     file->language() == Language::kPython ? "a decorator" : "an attribute",
                     name_of(claimed)),
         row, instructions_of(index)});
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
  std::vector<const Chain*> chains_;
  bool names_no_helper_;
  bool compiles_python_;
  bool may_hide_inlining_;
  bool may_have_decorators_ = false;
  // A sound function needs none of these three.
  Lazy<std::vector<InstructionsOfChain>> instructions_;
  Lazy<InlinedLines> inlined_lines_;
  FlatSet<std::string_view> row_names_;
  /// The chains that have no fault as callers.
  FlatSet<const Chain*> sound_callers_;
  /// The index of each frame's fault.
  FlatMap<FrameKey, std::optional<size_t>, FrameKeyHash> frames_;
  FlatSet<const Subprogram*> definitions_;
  FlatMap<const Subprogram*, std::string_view> names_;
  FlatMap<const SourcePath*, const SourceFile*> files_;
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
