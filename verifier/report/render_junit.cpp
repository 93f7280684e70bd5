#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

#include "report/kernels.h"
#include "report/markup.h"
#include "report/names.h"
#include "report/render.h"
#include "report/text_parts.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// GitLab reads no file of 30 MB, and an escape may make a byte six.
constexpr size_t kTextLimit = 4'000'000;
constexpr size_t kLeastTextOfCase = 100;

struct Case {
  std::string file;
  std::string name;
  /// "failure", "error", "skipped", or empty for a pass.
  std::string_view outcome;
  std::string type;
  std::string message;
  /// Printable lines: why it fails, and what else was found.
  std::string detail;
  std::string remarks;
  std::set<size_t> causes;
  /// The source to open, relative to the repository.
  std::string source;

  bool has_text() const { return !outcome.empty() || !remarks.empty(); }
};

std::string counts_of(const std::vector<Case>& cases) {
  return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", cases.size(),
                     std::ranges::count(cases, "failure", &Case::outcome),
                     std::ranges::count(cases, "error", &Case::outcome),
                     std::ranges::count(cases, "skipped", &Case::outcome));
}

/// GitLab and Jenkins would attach the file that follows `[[ATTACHMENT|`.
std::string content_xml(std::string_view lines, size_t limit) {
  return xml_lines(replace_all(abbreviate(lines, limit), "[[ATTACHMENT", "[\\x5bATTACHMENT"));
}

std::string case_xml(const Case& one, size_t text_limit) {
  const size_t limit = text_limit / 3;
  std::string xml = fmt::format(
      "    <testcase classname=\"{}\" name=\"{}\"{}>\n", xml_text(one.file), xml_text(one.name),
      one.source.empty() ? "" : fmt::format(" file=\"{}\"", xml_text(one.source)));
  if (!one.outcome.empty()) {
    // GitLab shows only the content, and never the message.
    xml +=
        fmt::format("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n", one.outcome,
                    xml_text(one.type), xml_text(abbreviate(one.message, limit)),
                    content_xml(one.detail.empty() ? printable(one.message) : one.detail, limit));
  }
  if (!one.remarks.empty())
    xml += fmt::format("      <system-out>{}</system-out>\n", content_xml(one.remarks, limit));
  return xml + "    </testcase>\n";
}

class JunitRenderer {
 public:
  explicit JunitRenderer(const Report& report)
      : report_(report), toolchains_(toolchain_names(report)) {}

  std::string render() {
    const KernelViews views = kernels_of(report_);
    for (const KernelView& kernel : views.kernels) {
      if (kernel.is_kernel || kernel.fails) add_kernel(kernel);
    }
    add_files(views.others);
    if (report_.matrix) add_cells_without_cubin(*report_.matrix);
    for (const Problem& problem : problems_of(report_)) {
      if (problem.gaps.empty() || !problem.fails) continue;
      add("", {"plumbline", problem.id, "failure", problem.id, problem.title,
               problem_text(report_, problem)});
    }
    if (!report_.errors.empty()) {
      add("", {"plumbline", "the check", "error", "could-not-check", report_.errors.front(),
               join(report_.errors, "\n", printable)});
    }
    // Readers take a file without cases for one that was cut short.
    if (suites_.empty()) add("", {"plumbline", "the check"});
    // A case, since GitLab reads no output of a suite.
    if (!report_.not_checked.empty()) {
      const std::string gaps = not_checked_text(report_);
      add("", {"plumbline", "not checked", "skipped", "gaps", "See the output.", gaps, gaps});
    }

    std::vector<Case> all;
    for (const auto& [name, cases] : suites_) all.insert(all.end(), cases.begin(), cases.end());
    const size_t with_text = std::ranges::count_if(all, &Case::has_text);
    const size_t limit = std::max(kTextLimit / std::max<size_t>(with_text, 1), kLeastTextOfCase);
    std::string xml;
    for (const auto& [name, cases] : suites_) {
      xml += fmt::format("  <testsuite name=\"{}\" {}>\n{}  </testsuite>\n", xml_text(name),
                         counts_of(cases),
                         join(cases, "", [&](const Case& one) { return case_xml(one, limit); }));
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"plumbline\" "
        "{}>\n{}</testsuites>\n",
        counts_of(all), xml);
  }

 private:
  /// Readers merge cases of one name, so each gets its own.
  void add(const std::string& toolchain, Case one) {
    if (!toolchain.empty()) one.name += fmt::format(" on {}", toolchain);
    if (const size_t count = ++names_[{one.file, one.name}]; count > 1)
      one.name += fmt::format(" ({})", count);
    suites_[toolchain.empty() ? "plumbline" : toolchain].push_back(std::move(one));
  }

  void charge(Case& one, const ReportFinding& finding) const {
    const std::string heading = printable(
        fmt::format("{}[{}]: {}", to_string(finding.severity), finding.rule, finding.message));
    const bool is_first_of_cause = one.causes.insert(finding.cause).second;
    if (!finding.fails) {
      if (finding.limitation && !is_first_of_cause) return;
      one.remarks +=
          (finding.limitation ? printable(fmt::format("waived by {}: ", *finding.limitation))
                              : "") +
          heading + '\n';
      return;
    }
    if (one.outcome.empty()) {
      one.outcome = "failure";
      one.type = finding.rule;
      if (finding.place) one.source = finding.place->path;
      const Headline* headline = report_.headline_of(finding);
      one.message = headline != nullptr ? headline->title : finding.message;
    }
    if (is_first_of_cause) one.detail += headline_text(report_, finding);
    one.detail += heading + '\n' + finding_text(report_, finding);
  }

  /// A case for each build of the last stage, which answers for the earlier stages too.
  void add_kernel(const KernelView& kernel) {
    const auto is_last = [&](const Appearance& one) {
      return report_.artifacts[one.artifact].stage == kernel.last_stage;
    };
    for (const Appearance& build : kernel.appearances) {
      if (!is_last(build)) continue;
      const ReportArtifact& artifact = report_.artifacts[build.artifact];
      Case one{artifact.path,
               fmt::format("{} [{}]", short_name_of(kernel.symbol), kind_of(artifact))};
      for (const Appearance& stage : kernel.appearances) {
        if (&stage != &build && is_last(stage)) continue;
        for (const ReportFinding* finding : stage.findings) charge(one, *finding);
      }
      add(toolchains_[build.artifact], std::move(one));
    }
  }

  void add_files(const std::vector<const ReportFinding*>& findings) {
    std::map<size_t, Case> files;
    for (const ReportFinding* finding : findings) charge(files[finding->artifact], *finding);
    for (auto& [index, one] : files) {
      if (one.outcome.empty()) continue;
      one.file = report_.artifacts[index].path;
      one.name = fmt::format("the file [{}]", kind_of(report_.artifacts[index]));
      add(toolchains_[index], std::move(one));
    }
  }

  void add_cells_without_cubin(const Matrix& matrix) {
    for (const Cell& cell : matrix.cells) {
      if (cell.artifact) continue;
      const MatrixRow& row = matrix.rows[cell.row];
      Case one{row.input, fmt::format("assembly [{} {}]", row.arch, to_string(row.mode)), "failure",
               std::string(to_string(cell.state)), cell.reason};
      if (matrix.is_gap(cell)) {
        one.outcome = "error";
      } else if (matrix.upgrade && cell.toolchain != matrix.upgrade->to) {
        one.outcome = "";
        one.remarks = printable(cell.reason);
      } else if (cell.limitation) {
        one.outcome = "";
        one.remarks = printable(fmt::format("explained by {}: {}", *cell.limitation, cell.reason));
      }
      add(matrix.toolchains[cell.toolchain].name, std::move(one));
    }
  }

  const Report& report_;
  std::vector<std::string> toolchains_;
  std::map<std::string, std::vector<Case>> suites_;
  std::map<std::pair<std::string, std::string>, size_t> names_;
};

}  // namespace

std::string render_junit(const Report& report) {
  return JunitRenderer(report).render();
}

}  // namespace plumbline
