#include "gate/finding_log.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "gate/severities.h"
#include "model/compare.h"
#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kExcerptLimit = 160;
constexpr size_t kFrameLimit = 1'000'000;
constexpr size_t kTextLimit = 256 * kMebibyte;

std::string key_of(const std::vector<ReportFrame>& chain) {
  return join(chain, "<", [](const ReportFrame& frame) {
    const FramePattern& fields = frame.fields;
    return fmt::format("{} {} {}:{}:{}", fields.subprogram.value_or(""),
                       fields.linkage_name.value_or(""), fields.file.value_or(""),
                       fields.line.value_or(0), fields.column.value_or(0));
  });
}

std::string lines_of(const std::vector<ReportFrame>& chain) {
  return join(chain, "<", [](const ReportFrame& frame) {
    return fmt::format("{}:{}", frame.fields.file.value_or(""), frame.fields.line.value_or(0));
  });
}

/// Where the code at fault starts, and how much there is.
void describe_extent(const Finding& finding, ReportFinding& described) {
  const Capabilities can = capabilities(*finding.function);
  std::vector<Range> parts = finding.parts;
  if (parts.empty()) {
    for (const Instruction* one : finding.instructions) parts.push_back({one->begin, one->end});
  }
  if (parts.empty() && can.addresses && finding.scope != nullptr &&
      !finding.scope->hull().is_empty())
    parts.push_back(finding.scope->hull());
  for (const Range& part : parts)
    described.count += can.addresses ? (part.end - part.begin) / kInstructionSize : 1;
  const bool is_in_callee =
      !finding.instructions.empty() && finding.instructions.front()->is_in_callee();
  if (parts.empty() || is_in_callee) return;
  if (can.addresses) described.offset = parts.front().begin - finding.function->begin;
  if (can.text_lines) described.artifact_line = parts.front().begin;
}

/// Findings that read alike are one, but their instructions may have different origins.
void merge_into(ReportFinding& known, const ReportFinding& other) {
  known.count += other.count;
  const size_t last = known.other_images.empty() ? known.artifact : known.other_images.back();
  if (other.artifact != last) known.other_images.push_back(other.artifact);
  if (known.introduced_in != other.introduced_in) known.introduced_in.reset();
  if (!known.is_exact || (other.is_exact && lines_of(known.expected) == lines_of(other.expected)))
    return;
  known.is_exact = false;
  if (known.nearest) known.expected = std::move(*known.nearest);
  known.nearest.reset();
}

std::optional<Place> first_place(const std::vector<ReportFrame>& frames) {
  for (const ReportFrame& frame : frames) {
    if (frame.path && frame.source) return Place{*frame.path, frame.fields.line.value_or(1)};
  }
  return std::nullopt;
}

/// One mistake in describing a variable trips several rules. Empty unless it is about one.
std::string key_of_variable(const Finding& finding, const ReportFinding& described) {
  if (finding.variable == nullptr || finding.discrepancy != nullptr ||
      described.severity == Severity::kNote || described.accepted)
    return "";
  return fmt::format("variable {} {} {}", canonical_symbol(described.function.value_or("")),
                     finding.variable->name, finding.variable->line);
}

}  // namespace

ReportFrame FindingLog::with_source(FramePattern fields, const std::string& path) {
  ReportFrame frame{std::move(fields)};
  const SourceFile* file = sources_.find(path);
  if (file == nullptr) return frame;
  frame.path = sources_.path_in_repository(file->path());
  if (const std::optional<std::string_view> line = file->line(frame.fields.line.value_or(0))) {
    frame.source = abbreviate(trim(*line), kExcerptLimit);
  }
  return frame;
}

std::vector<ReportFrame> FindingLog::frames(const Chain* chain) {
  std::vector<ReportFrame> described;
  described.reserve(depth(chain));
  for (; chain != nullptr; chain = chain->caller)
    described.push_back(with_source(fields_of(chain->frame), chain->frame.file->normal));
  return described;
}

void FindingLog::describe_truth(const Finding& finding, ReportFinding& described) {
  described.expected = frames(finding.nearest);
  if (finding.promised != nullptr) {
    for (const FramePattern& frame : *finding.promised)
      described.expected.push_back(with_source(frame, frame.file.value_or("")));
    described.is_exact = !finding.is_promise_nearest;
  } else if (finding.origin != nullptr) {
    if (finding.origin->chain != finding.nearest)
      described.nearest = std::exchange(described.expected, frames(finding.origin->chain));
    described.is_exact = true;
  }
}

ReportFinding FindingLog::describe(size_t artifact, const Finding& finding,
                                   const Limitation* waiver) {
  ReportFinding described{.rule = std::string(finding.rule->id),
                          .message = finding.message,
                          .artifact = artifact,
                          .chain = frames(finding.actual ? &*finding.actual : nullptr)};
  describe_truth(finding, described);
  if (waiver != nullptr) described.limitation = waiver->id;
  if (!finding.promise.empty()) described.manifest_entry = finding.promise;
  if (finding.function == nullptr) return described;
  described.function = finding.function->symbol;
  describe_extent(finding, described);
  return described;
}

/// The true line, else the false one, else the variable's declaration or the function's definition,
/// else the file that is at fault.
std::optional<Place> FindingLog::place_of(const Finding& finding, const ReportFinding& described) {
  if (auto place = first_place(described.expected)) return place;
  if (auto place = first_place(described.chain)) return place;
  if (const Function* function = finding.function) {
    std::vector<ReportFrame> definition;
    if (const Variable* variable = finding.any_variable();
        variable != nullptr && variable->file != nullptr)
      definition.push_back(with_source({.line = variable->line}, variable->file->normal));
    const Subprogram* own = function->debug.subprogram;
    if (own != nullptr && own->file != nullptr)
      definition.push_back(with_source({.line = own->line}, own->file->normal));
    const auto first = std::ranges::find_if(function->instructions, &Instruction::has_line);
    if (first != function->instructions.end()) definition.push_back(frames(first->chain).back());
    if (auto place = first_place(definition)) return place;
  }
  const std::string& artifact = report_.artifacts[described.artifact].path;
  const std::optional<std::string>& path = sources_.path_in_repository(
      described.manifest_entry ? report_.manifest.value_or(artifact) : artifact);
  return path ? std::optional(Place{*path}) : std::nullopt;
}

std::string FindingLog::cause_of(const Finding& finding, const ReportFinding& described) const {
  const std::string function = canonical_symbol(described.function.value_or(""));
  if (const Discrepancy* seen = finding.discrepancy) {
    return fmt::format(
        "value {} {}", function,
        seen->swapped_with.empty() ? seen->name : std::min(seen->name, seen->swapped_with));
  }
  const SourcePath* file = finding.file;
  if (file == nullptr && !foreign_files_.empty() && finding.rule->severity == Severity::kError) {
    if (finding.is_absence()) file = foreign_files_.front();
    if (finding.actual && contains(foreign_files_, finding.actual->frame.file))
      file = finding.actual->frame.file;
  }

  if (finding.promised != nullptr) {
    // A promise that is broken in the bytecode is broken again at each later stage.
    std::string promise = fmt::format("promise {} {}", function, key_of(described.expected));
    if (file == nullptr || causes_.contains(promise)) return promise;
  }
  if (file != nullptr) return "file " + file->text;
  const bool is_note = finding.rule->severity == Severity::kNote;
  if (finding.actual && !is_note) {
    const Frame& row = finding.actual->frame;
    return fmt::format("row {} {}:{}", function, row.file->text, row.line);
  }
  return fmt::format("rule {} {}", described.rule, is_note ? "" : finding.message);
}

size_t FindingLog::number_of_cause(const std::string& cause, const std::string& variable) {
  const auto earlier = causes_.find(variable);
  const size_t number =
      causes_.try_emplace(cause, earlier != causes_.end() ? earlier->second : cause_count_)
          .first->second;
  if (number == cause_count_) ++cause_count_;
  if (!variable.empty()) causes_.try_emplace(variable, number);
  return number;
}

void FindingLog::add(size_t artifact, const Ruling& ruling, const ExpectedFinding* expected,
                     std::optional<Stage> introduced_in) {
  const Finding& finding = ruling.finding;
  const auto [waiver, near] = ruling.excuse;
  const std::optional<Severity> severity = severity_of(*finding.rule, severities_);
  if (!severity) return;
  if (const std::pair function(artifact, finding.function); function != function_) {
    function_ = function;
    foreign_files_.clear();
    merged_.clear();
    diagnostician_.forget_function();
  }
  if (finding.file != nullptr && waiver == nullptr && expected == nullptr &&
      severity == Severity::kError)
    add_once(foreign_files_, finding.file);

  ReportFinding described = describe(artifact, finding, waiver);
  described.severity = *severity;
  described.shape = ruling.shape;
  described.introduced_in = introduced_in;
  if (expected != nullptr) described.accepted = expected->reason;
  const ReportArtifact& judged = report_.artifacts[artifact];
  if (near != nullptr && expected == nullptr)
    described.near_limitation = {near->id, command_to_go_on(*near, judged.provenance())};
  // A library has hundreds of images, all built alike.
  const bool is_of_image = finding.function == nullptr && !judged.member.empty();
  if (is_of_image) described.count = 1;
  const std::string identity =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}\n{}", judged.path, described.rule, described.message,
                  described.limitation.value_or(""), described.accepted.value_or(""),
                  described.manifest_entry.value_or(""), key_of(described.chain),
                  key_of(described.nearest ? *described.nearest : described.expected));
  const auto [known, is_new] =
      (is_of_image ? merged_images_ : merged_).try_emplace(identity, report_.findings.size());
  if (!is_new) return merge_into(report_.findings[known->second], described);
  frames_ += 1 + described.chain.size() + described.expected.size();
  if (frames_ > kFrameLimit) {
    fail("{}: the findings have more than the limit of {} frames; check less at once", judged.path,
         kFrameLimit);
  }
  text_bytes_ += identity.size() + (described.function ? described.function->size() : 0);
  if (text_bytes_ > kTextLimit) {
    fail("{}: the findings have more than the limit of {} MiB of text; check less at once",
         judged.path, kTextLimit / kMebibyte);
  }
  described.place = place_of(finding, described);
  const std::string cause = cause_of(finding, described);
  const std::string fault = fmt::format("{}\n{}\n{}", described.rule,
                                        canonical_symbol(described.function.value_or("")), cause);
  Stage& first = first_stages_.try_emplace(fault, judged.stage).first->second;
  described.first_stage = first = std::min(first, judged.stage);
  described.cause = number_of_cause(waiver != nullptr ? "limitation " + waiver->id : cause,
                                    waiver == nullptr ? key_of_variable(finding, described) : "");
  clues_.push_back(waiver != nullptr ? Clue() : diagnostician_.examine(finding, described));
  report_.findings.push_back(std::move(described));
  if (waiver != nullptr) ++mention(*waiver).waived;
}

ReportLimitation& FindingLog::mention(const Limitation& limitation) {
  const auto found = std::ranges::find(report_.limitations, limitation.id, &ReportLimitation::id);
  if (found != report_.limitations.end()) return *found;
  return report_.limitations.emplace_back(report_form_of(limitation));
}

}  // namespace plumbline
