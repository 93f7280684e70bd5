#include "run/recording.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

#include "step/trace.h"
#include "support/json_output.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using Line = std::pair<std::string, uint32_t>;

/// libdevice's functions round otherwise than this machine's, and later sums widen the difference.
constexpr double kLibraryTolerance = 2e-3;

/// What the kernel's code says about its trace.
class Survey {
 public:
  explicit Survey(const loops::Function& kernel) { visit(kernel.body); }

  /// As few of the last components of its file as tell it from the others.
  Line line_of(const Chain& chain) const {
    const std::string& whole = chain.frame.file->normal;
    size_t start = whole.rfind('/') + 1;
    for (const SourcePath* other : files_) {
      while (start > 1 && other->normal != whole &&
             share_trailing_components(whole.substr(start), other->normal))
        start = whole.rfind('/', start - 2) + 1;
    }
    return {whole.substr(start), chain.frame.line};
  }

  /// Lines where some call has code that begins no statement, so a breakpoint stops there too.
  std::set<Line> shared_lines() const {
    std::set<Line> lines;
    for (const Chain* chain : without_stop_) lines.insert(line_of(*chain));
    return lines;
  }

  bool has_library_call() const { return has_library_call_; }

 private:
  void visit(const loops::Expression& expression) {
    constexpr std::array<std::string_view, 8> kInexact = {"atan2", "cos",   "exp", "log",
                                                          "pow",   "rsqrt", "sin", "tan"};
    const auto begins_name = [&](std::string_view start) {
      return expression->name.starts_with(start);
    };
    if (expression->op == loops::Op::kLibrary && std::ranges::any_of(kInexact, begins_name))
      has_library_call_ = true;
    for (const loops::Expression& operand : expression->operands) visit(operand);
  }

  void visit(const loops::Statements& statements) {
    for (const loops::Statement& statement : statements) {
      if (const Chain* chain = statement.chain) {
        files_.insert(chain->frame.file);
        if (seen_.emplace(chain->frame.subprogram, chain->frame.line).second &&
            statement.action != loops::Action::kStop)
          without_stop_.push_back(chain);
      }
      for (const loops::Expression& operand : statement.operands) visit(operand);
      visit(statement.body);
      visit(statement.otherwise);
    }
  }

  std::set<const SourcePath*> files_;
  std::set<std::pair<const Subprogram*, uint32_t>> seen_;
  std::vector<const Chain*> without_stop_;
  bool has_library_call_ = false;
};

std::string recorded_text(std::string_view encoding, uint64_t bits) {
  if (encoding == "boolean") return bits != 0 ? "true" : "false";
  if (encoding == "signed") return std::to_string(static_cast<int64_t>(bits));
  if (encoding != "float") return std::to_string(bits);
  const auto real = std::bit_cast<double>(bits);
  return std::isfinite(real) ? plumbline::to_text(real, -1)
                             : fmt::format("\"{}\"", std::isnan(real) ? std::fabs(real) : real);
}

}  // namespace

std::string trace_of(const loops::Function& kernel, std::string_view records) {
  const Survey survey(kernel);
  const std::set<Line> shared = survey.shared_lines();
  step::Trace trace{.tolerance = survey.has_library_call() ? kLibraryTolerance : 0};
  std::map<Line, uint32_t> hits;
  bool is_kept = false;
  for (std::array<uint64_t, 2> record{}; records.size() >= sizeof record;
       records.remove_prefix(sizeof record)) {
    std::memcpy(record.data(), records.data(), sizeof record);
    const loops::RecordKey& key = kernel.record_keys.at(record[0]);
    if (!key.expression.empty()) {
      if (is_kept)
        trace.stops.back().values.push_back(
            {.key = key.expression, .text = recorded_text(key.encoding, record[1])});
      continue;
    }
    const Line line = survey.line_of(*key.chain);
    const uint32_t hit = ++hits[line];
    is_kept = hit <= loops::kHitsRecorded && !shared.contains(line);
    if (is_kept) trace.stops.push_back({line.first, line.second, hit});
    if (hit == 1 && !is_kept)
      trace.left_out.push_back(
          {line.first, line.second, "another call has code there that begins no statement"});
  }
  return step::write_trace(trace);
}

}  // namespace plumbline::compiler
