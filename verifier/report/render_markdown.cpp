#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "report/grid.h"
#include "report/markup.h"
#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// GitHub takes 65,536 characters in a comment. The rest is for whoever posts it.
constexpr size_t kByteLimit = 64'000;
constexpr size_t kLongestList = 512;
constexpr size_t kMarkdownLineLimit = 400;
constexpr size_t kBlockLimit = 3000;
/// Past this many, a problem takes one line.
constexpr size_t kProblemsInFull = 20;

class MarkdownRenderer {
 public:
  /// No list gets more than `limit` items.
  MarkdownRenderer(const Report& report, const std::vector<Problem>& problems, size_t limit)
      : report_(report), problems_(problems), limit_(limit) {}

  std::string render() && {
    text_ = fmt::format("## Plumbline: {}\n\n", verdict_line(report_, problems_));
    list("", fingerprints_of(report_),
         [&](const std::string& one) { return "- Toolchain: " + code(one) + '\n'; });
    for (const std::string& one : upgrade_lines(report_)) text_ += "- " + prose(one) + '\n';
    if (report_.comparison)
      text_ += "- Findings: " + prose(summary_of(report_, *report_.comparison)) + '\n';
    if (report_.config) text_ += "- Options: " + code(*report_.config) + '\n';
    list("Could not check", report_.errors,
         [&](const std::string& one) { return "- " + code(one) + '\n'; });
    list("Findings", problems_, [&](const Problem& problem) { return problem_item(problem); });
    list("Known limitations", report_.limitations,
         [&](const ReportLimitation& one) { return limitation_item(one); });
    if (report_.comparison) {
      list("Fixed", report_.comparison->fixed, [&](const FixedFinding& one) {
        return fmt::format("- {}{}: {}\n", code(one.rule), in_function(one.function),
                           prose(one.message));
      });
    }
    if (report_.matrix) render_matrix(*report_.matrix);
    const std::string checked =
        (report_.matrix ? "" : files_text(report_)) + not_checked_text(report_);
    if (!checked.empty())
      text_ +=
          "\n<details><summary>What was checked</summary>\n\n" + block(checked) + "\n</details>\n";
    if (is_shortened_) text_ += "\n*Shortened to fit a comment. The JSON report has everything.*\n";
    return std::move(text_);
  }

 private:
  std::string cut(std::string_view text, size_t limit) {
    if (text.size() > limit) is_shortened_ = true;
    return abbreviate(text, limit);
  }
  std::string code(std::string_view text) { return markdown_code(cut(text, kMarkdownLineLimit)); }
  std::string prose(std::string_view text) { return markdown_prose(cut(text, kMarkdownLineLimit)); }
  std::string block(std::string_view lines) { return markdown_block(cut(lines, kBlockLimit)); }

  std::string in_function(const std::optional<std::string>& symbol) {
    return symbol ? " in " + code(short_name_of(*symbol)) : "";
  }

  template <typename Item, typename Render>
  void list(std::string_view heading, const std::vector<Item>& items, const Render& render_item) {
    if (items.empty()) return;
    if (!heading.empty()) text_ += fmt::format("\n### {}\n\n", heading);
    for (const Item& item : std::span(items).first(std::min(limit_, items.size())))
      text_ += render_item(item);
    if (items.size() <= limit_) return;
    is_shortened_ = true;
    text_ += fmt::format("\n... and {} more.\n\n", items.size() - limit_);
  }

  std::string problem_item(const Problem& problem) {
    const bool names_function = problem.cause == nullptr && problem.gaps.empty();
    const std::string item =
        fmt::format("**{}** {}{}: {}\n", problem.label(), code(problem.id),
                    names_function ? in_function(problem.findings.front()->function) : "",
                    prose(problem.title));
    if (++problems_shown_ <= kProblemsInFull)
      return item + '\n' + block(problem_text(report_, problem)) + '\n';
    is_shortened_ = true;
    return "- " + item;
  }

  std::string limitation_item(const ReportLimitation& limitation) {
    std::string item = fmt::format("- {}: {}. {}", code(limitation.id), prose(limitation.title),
                                   prose(effect_of(limitation)));
    const auto cause = std::ranges::find(report_.causes, limitation.id, &Cause::limitation);
    if (report_.matrix && cause != report_.causes.end())
      item += " Here: " + prose(versions_of(*report_.matrix, *cause)) + '.';
    return item + '\n';
  }

  void render_matrix(const Matrix& matrix) {
    const Grid grid(report_, matrix);
    const size_t width = std::min(matrix.toolchains.size(), std::max<size_t>(limit_, 16));
    if (width < matrix.toolchains.size()) is_shortened_ = true;
    text_ += "\n### Matrix\n\n";
    if (matrix.shards > 1) text_ += fmt::format("Shard {} of {}.\n\n", matrix.shard, matrix.shards);
    text_ += "| input |";
    for (size_t column = 0; column < width; ++column)
      text_ += ' ' + code(matrix.toolchains[column].name) + " |";
    text_ += "\n|---|";
    for (size_t column = 0; column < width; ++column) text_ += "---|";
    text_ += '\n';
    list("", grid.worst_first(), [&](std::span<const Cell> row) {
      return fmt::format("| {} | {} |\n", code(name_of(matrix.rows[row.front().row])),
                         join(row.first(width), " | ", [&](const Cell& cell) {
                           const std::string label = cut(grid.label_of(cell), kSymbolLimit);
                           return cell.state >= CellState::kFail ? "**" + label + "**" : label;
                         }));
    });
    if (!report_.causes.empty()) text_ += '\n';
    list("", report_.causes, [&](const Cause& cause) {
      return fmt::format("{}. {}\n", &cause - report_.causes.data() + 1, code(cause.id));
    });
  }

  const Report& report_;
  const std::vector<Problem>& problems_;
  size_t limit_;
  std::string text_;
  size_t problems_shown_ = 0;
  bool is_shortened_ = false;
};

}  // namespace

std::string render_markdown(const Report& report) {
  const std::vector<Problem> problems = problems_of(report);
  for (size_t limit = kLongestList;; limit = limit * 3 / 4) {
    std::string text = MarkdownRenderer(report, problems, limit).render();
    if (text.size() <= kByteLimit || limit == 0) return text;
  }
}

}  // namespace plumbline
