#include <algorithm>
#include <array>
#include <map>

#include <fmt/core.h>

#include "report/html/parts.h"
#include "report/html/variables.h"
#include "report/line_states.h"
#include "report/markup.h"
#include "report/names.h"
#include "support/text.h"

namespace plumbline::html {
namespace {

constexpr uint32_t kContextLines = 2;
constexpr size_t kKernelsOpen = 3;
/// The others take a line each, so that a browser copes with thousands.
constexpr size_t kKernelsInFull = 200;
constexpr size_t kLineLimit = 200;

struct Look {
  std::string_view tone;
  std::string_view word;
};

Look look_of(LineState state) {
  constexpr std::array<Look, 5> kLooks = {{{"good", "kept"},
                                           {"quiet", "optimised away"},
                                           {"known", "lost"},
                                           {"known", "wrong, tolerated"},
                                           {"bad", "wrong"}}};
  return kLooks.at(static_cast<size_t>(state));
}

class KernelWriter {
 public:
  explicit KernelWriter(const Report& report)
      : report_(report), toolchains_(toolchain_names(report)) {
    for (const auto& [file, text] : report.sources) sources_.emplace(file, split_lines(text));
    has_one_toolchain_ = fingerprints_of(report).size() == 1;
  }

  std::string write(const KernelView& kernel, bool is_open) const {
    const KernelFates fates = fates_of(report_, kernel);
    const VariableView variables(kernel);
    std::string body;
    for (const auto& [file, lines] : fates.lines) {
      if (!sources_.contains(file)) continue;
      const std::map<uint32_t, std::string> names = variables.by_line(file);
      body += table(file, heading(kernel, file, !names.empty()) +
                              source_rows(sources_.at(file), lines, kernel, names));
    }
    if (fates.tree.size() > 1)
      body += table("Inline tree", heading(kernel, "Inline tree") + tree_rows(fates, 0, 0));
    body += variables.coverage_table();
    const auto is_recorded = [](const Appearance& one) {
      return one.function->locations.has_value();
    };
    if (!std::ranges::all_of(kernel.appearances, is_recorded)) {
      body += "<p>The report does not hold all its locations.</p>\n";
    } else if (body.empty()) {
      body = "<p>It has no locations.</p>\n";
    }
    return details(title_of(kernel), body, is_open);
  }

  std::string title_of(const KernelView& kernel) const {
    const ReportArtifact& last = report_.artifacts[kernel.appearances.back().artifact];
    return fmt::format("{} <code>{}</code>{}", badge_of(kernel),
                       xml_text(short_name_of(kernel.symbol)),
                       last.build ? " <small>" + xml_text(name_of(last)) + "</small>" : "");
  }

  Filter::Tags tags_of(const KernelView& kernel) const {
    Filter::Tags tags;
    for (const Appearance& appearance : kernel.appearances) {
      tags.add(report_.artifacts[appearance.artifact], *appearance.function);
      for (const ReportFinding* finding : appearance.findings) tags.add(report_, *finding);
    }
    return tags;
  }

 private:
  static std::string badge_of(const KernelView& kernel) {
    if (kernel.fails) return badge("bad", "fails");
    for (const Appearance& appearance : kernel.appearances) {
      for (const ReportFinding* finding : appearance.findings) {
        if (finding->severity != Severity::kNote) return badge("known", "tolerated");
      }
    }
    return badge("good", "passes");
  }

  std::string heading(const KernelView& kernel, std::string_view title,
                      bool has_variables = false) const {
    std::string row = fmt::format(
        R"(<tr><th scope="col" colspan="2">{}</th><th scope="col">state</th>)", xml_text(title));
    for (const Appearance& column : kernel.appearances) {
      const ReportArtifact& artifact = report_.artifacts[column.artifact];
      row += fmt::format(
          R"(<th scope="col" class="count" title="{}">{}{}</th>)", xml_text(name_of(artifact)),
          xml_text(kind_of(artifact)),
          has_one_toolchain_
              ? ""
              : "<br>" + replace_all(xml_text(toolchains_[column.artifact]), "_", "<br>"));
    }
    return row + (has_variables ? R"(<th scope="col">variables</th>)" : "") + "</tr>\n";
  }

  static std::string row(const std::string& start, const LineFate& fate,
                         std::string_view end = "") {
    const Look look = look_of(fate.state);
    return fmt::format(R"(<tr class="{}">{}<td class="state">{}</td>{}{}</tr>)"
                       "\n",
                       look.tone, start, look.word,
                       join(fate.counts, "",
                            [](const std::optional<size_t>& count) {
                              return fmt::format(R"(<td class="count">{}</td>)",
                                                 count ? std::to_string(*count) : "&ndash;");
                            }),
                       end);
  }

  static std::string line_cells(const std::vector<std::string_view>& text, uint64_t line) {
    const bool exists = line >= 1 && line <= text.size();
    return fmt::format(
        R"(<td class="number">{}</td><td class="code">{}</td>)", line,
        exists ? xml_text(replace_all(abbreviate(text[line - 1], kLineLimit), "\t", "    "))
               : "<i>no such line</i>");
  }

  /// The lines that have a fate, and a few around each.
  static std::string source_rows(const std::vector<std::string_view>& text,
                                 const std::map<uint32_t, LineFate>& lines,
                                 const KernelView& kernel,
                                 const std::map<uint32_t, std::string>& variables) {
    const auto variables_cell = [&](uint64_t line) {
      const auto found = variables.find(static_cast<uint32_t>(line));
      return variables.empty() ? ""
                               : fmt::format(R"(<td class="variables">{}</td>)",
                                             found != variables.end() ? trim(found->second) : "");
    };
    std::map<uint64_t, const LineFate*> shown;
    for (const auto& [line, fate] : lines) {
      shown[line] = &fate;
      const uint64_t last = std::min<uint64_t>(uint64_t{line} + kContextLines, text.size());
      for (uint64_t near = std::max(line, kContextLines + 1) - kContextLines; near <= last; ++near)
        shown.try_emplace(near);
    }
    const size_t rest = kernel.appearances.size() + (variables.empty() ? 1 : 2);
    std::string rows;
    for (const auto& [line, fate] : shown) {
      if (!rows.empty() && !shown.contains(line - 1))
        rows += fmt::format("<tr><td class=\"number\">&vellip;</td><td colspan=\"{}\"></td></tr>\n",
                            rest + 1);
      rows += fate != nullptr ? row(line_cells(text, line), *fate, variables_cell(line))
                              : fmt::format("<tr>{}<td colspan=\"{}\"></td></tr>\n",
                                            line_cells(text, line), rest);
    }
    return rows;
  }

  std::string tree_rows(const KernelFates& fates, size_t caller, size_t depth) const {
    return join(fates.tree[caller].callees, "", [&](size_t index) {
      const CallNode& node = fates.tree[index];
      const ReportLocation& at = *node.location;
      const auto source = sources_.find(at.file);
      const bool has_text =
          source != sources_.end() && at.line >= 1 && at.line <= source->second.size();
      const std::string start = fmt::format(
          R"(<td class="code" colspan="2" style="padding-left:{}ch">{}<b>{}</b> {}:{}  <i>{}</i></td>)",
          1 + 2 * depth, depth > 0 ? "&rdsh; " : "",
          at.subprogram.empty() ? "(in no frame)"
                                : xml_text(abbreviate(at.subprogram, kSymbolLimit)),
          xml_text(base_name(at.file)), at.line,
          has_text ? xml_text(abbreviate(trim(source->second[at.line - 1]), kSymbolLimit)) : "");
      return row(start, node.fate) + tree_rows(fates, index, depth + 1);
    });
  }

  const Report& report_;
  std::vector<std::string> toolchains_;
  std::map<std::string_view, std::vector<std::string_view>> sources_;
  bool has_one_toolchain_ = true;
};

}  // namespace

std::string kernels_section(const Report& report, Filter& filter) {
  std::vector<KernelView> kernels = kernels_of(report).kernels;
  if (kernels.empty()) return "";
  std::ranges::stable_sort(kernels, std::greater(), [](const KernelView& kernel) {
    return std::pair(kernel.fails, kernel.is_kernel);
  });
  const KernelWriter writer(report);
  std::string section =
      "<p>Each stage's column counts the operations or instructions of a line, with those that it "
      "calls. A variable that is struck out is in scope there, but has no value.</p>\n";
  if (kernels.size() > kKernelsInFull) {
    section += fmt::format(
        "<p>The first {} of {} have their sources. Check one by itself, or with "
        "<code>--kernel</code>, to see more.</p>\n",
        kKernelsInFull, kernels.size());
  }
  for (size_t index = 0; index < kernels.size(); ++index) {
    const KernelView& kernel = kernels[index];
    const bool is_open = kernels.size() == 1 || (kernel.fails && index < kKernelsOpen);
    section += filter.item(writer.tags_of(kernel), index < kKernelsInFull
                                                       ? writer.write(kernel, is_open)
                                                       : "<p>" + writer.title_of(kernel) + "</p>");
  }
  return section;
}

}  // namespace plumbline::html
