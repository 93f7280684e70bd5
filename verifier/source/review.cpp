#include "source/review.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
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
    review_definition(function_.debug.subprogram);
    for (const auto& [chain, instructions] : chains_) {
      for (const Chain* rest = chain; rest != nullptr; rest = rest->caller) {
        SourceFault* fault = review_frame(*rest, rest != chain);
        if (fault != nullptr)
          fault->instructions.insert(fault->instructions.end(), instructions.begin(),
                                     instructions.end());
      }
    }
    for (const Scope& scope : function_.debug.inlined_calls()) {
      review_definition(scope.callee);
      SourceFault* fault = review_frame(*scope.call_path, true);
      if (fault != nullptr && fault->scope == nullptr) fault->scope = &scope;
    }
    return std::move(review_);
  }

 private:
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
      inlined_lines_.emplace(chain->frame.file, chain->frame.line);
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

  void review_definition(const Subprogram* subprogram) {
    if (subprogram == nullptr || subprogram->file == nullptr || subprogram->line == 0 ||
        !definitions_.insert(subprogram).second)
      return;
    const SourceFile* file = find(*subprogram->file);
    if (file == nullptr) return;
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
  std::map<std::tuple<const Subprogram*, const SourcePath*, uint32_t, bool, bool>,
           std::optional<size_t>>
      frames_;
  std::set<const Subprogram*> definitions_;
  std::map<const Subprogram*, std::string_view> names_;
  std::map<const SourcePath*, const SourceFile*> files_;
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
