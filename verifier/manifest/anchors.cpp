#include "manifest/anchors.h"

#include <algorithm>

#include "manifest/reformatted.h"
#include "source/masking.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::string_view kSeparator = ": ";
constexpr size_t kFragment = 5;

/// Without its comment, an anchor survives a reworded one.
std::string_view code_of(std::string_view line, const SourceFile& file) {
  const std::string_view whole = trim(line);
  const std::string masked = mask_non_code(whole, language_of(file.path()));
  return whole.substr(0, masked.find_last_not_of(" \t") + 1);
}

}  // namespace

void Anchors::add_source(const std::string& name, const SourceFile& file) {
  sources_.push_back({name, &file});
}

Anchors::Body& Anchors::body_of(std::string_view function) {
  const auto [known, is_new] = bodies_.try_emplace(std::string(function));
  Body& body = known->second;
  if (!is_new) return body;
  for (const Source& source : sources_) {
    for (const uint32_t number : source.file->lines_of(function))
      body.lines.push_back({&source, number, source.file->line(number).value_or("")});
  }
  for (size_t index = 0; index < body.lines.size(); ++index) {
    const std::string_view text = body.lines[index].text;
    for (size_t at = 0; at + kFragment <= text.size(); ++at) {
      std::pmr::vector<size_t>& holders = body.by_fragment[text.substr(at, kFragment)];
      if (holders.empty() || holders.back() != index) holders.push_back(index);
    }
  }
  return body;
}

std::span<const size_t> Anchors::Body::holders_of(std::string_view fragment) {
  // Every variable's range may end at one "}", so a short text is searched for only once.
  if (fragment.size() < kFragment && !by_fragment.contains(fragment)) {
    for (size_t index = 0; index < lines.size(); ++index) {
      const std::string_view text = lines[index].text;
      if (const size_t at = text.find(fragment); at != std::string_view::npos)
        by_fragment[text.substr(at, fragment.size())].push_back(index);
    }
  }
  const auto found = by_fragment.find(fragment);
  return found != by_fragment.end() ? found->second : std::span<const size_t>();
}

std::vector<Anchors::Line> Anchors::lines_with(std::string_view function, std::string_view text) {
  Body& body = body_of(function);
  std::span<const size_t> fewest = body.holders_of(text.substr(0, kFragment));
  for (size_t at = 1; at + kFragment <= text.size() && fewest.size() > 1; ++at) {
    const std::span<const size_t> holders = body.holders_of(text.substr(at, kFragment));
    if (holders.size() < fewest.size()) fewest = holders;
  }
  std::vector<Line> found;
  for (const size_t index : fewest) {
    if (body.lines[index].text.find(text) != std::string_view::npos)
      found.push_back(body.lines[index]);
    if (found.size() == 2) break;
  }
  return found;
}

const std::vector<Anchors::Line>& Anchors::lines_of_code(std::string_view function,
                                                         std::string_view code) {
  Body& body = body_of(function);
  if (body.by_code.empty()) {
    for (const Line& line : body.lines)
      body.by_code[code_of(line.text, *line.source->file)].push_back(line);
  }
  static const std::vector<Line> none;
  const auto found = body.by_code.find(code);
  return found != body.by_code.end() ? found->second : none;
}

/// A comment that quotes a line, or a new line that only contains it, is not that line.
std::vector<Anchors::Line> Anchors::lines_with_code(std::string_view function,
                                                    std::string_view text) {
  std::vector<Line> found = lines_of_code(function, text);
  if (!found.empty()) return found;
  std::ranges::copy_if(body_of(function).lines, std::back_inserter(found), [&](const Line& line) {
    return line.text.find(text) != std::string_view::npos &&
           code_of(line.text, *line.source->file).find(text) != std::string_view::npos;
  });
  return found;
}

std::optional<FramePattern> Anchors::resolve_reformatted(std::string_view function,
                                                         std::string_view text,
                                                         bool is_numbered) const {
  // Such a piece of a statement may well stand in several, once its lines are joined.
  const bool is_piece =
      text.ends_with(',') || text.starts_with(')') || (is_numbered && text.ends_with('('));
  std::optional<FramePattern> found;
  for (const Source& source : sources_) {
    const auto statements = statements_with(*source.file, function, text);
    if (statements.empty()) continue;
    if (found || (statements.size() > 1 && !is_piece) || (is_numbered && !is_piece))
      return std::nullopt;
    found = {.last_line = statements.back().second,
             .subprogram = std::string(function),
             .file = source.name,
             .line = statements.front().first};
  }
  return found;
}

/// Takes the number, if there is one, off `function`.
std::vector<Anchors::Line> Anchors::lines_meant(std::string_view& function, std::string_view text) {
  const size_t mark = function.rfind('#');
  const std::optional<uint32_t> number = mark != std::string_view::npos
                                             ? number_in<uint32_t>(function.substr(mark + 1))
                                             : std::nullopt;
  if (!number) {
    const std::vector<Line> all = lines_with(function, text);
    const std::vector<Line> in_code = all.size() > 1 ? lines_with_code(function, text) : all;
    return in_code.size() == 1 ? in_code : all;
  }
  function = function.substr(0, mark);
  const std::vector<Line>& lines = lines_of_code(function, text);
  if (*number == 0 || *number > lines.size()) return {};
  return {lines[*number - 1]};
}

FramePattern Anchors::resolve(const std::string& anchor) {
  const size_t separator = anchor.find(kSeparator);
  const std::string_view text =
      separator == std::string::npos
          ? std::string_view()
          : std::string_view(anchor).substr(separator + kSeparator.size());
  if (separator == 0 || trim(text).empty()) {
    fail(R"("{}" is neither "function: text" nor "...")", anchor);
  }
  if (sources_.empty()) fail(R"(the anchor "{}" needs the manifest to list "sources")", anchor);

  std::string_view function = std::string_view(anchor).substr(0, separator);
  const std::vector<Line> found = lines_meant(function, text);
  if (found.size() == 1) {
    return {.anchor = anchor,
            .anchor_offset = static_cast<uint32_t>(found.front().text.find(text)),
            .subprogram = std::string(function),
            .file = found.front().source->name,
            .line = found.front().number};
  }
  if (found.empty() || text.ends_with(',')) {
    if (std::optional<FramePattern> moved =
            resolve_reformatted(function, text, function.size() != separator)) {
      moved->anchor = anchor;
      return *moved;
    }
  }
  if (found.size() > 1) {
    fail(R"(the anchor "{}" is ambiguous: {}:{} and {}:{} both hold the text)", anchor,
         found[0].source->name, found[0].number, found[1].source->name, found[1].number);
  }
  if (body_of(function).lines.empty()) {
    fail(R"(the anchor "{}" does not resolve: the sources define no function {})", anchor,
         function);
  }
  if (function.size() != separator)
    fail(R"(the anchor "{}" does not resolve: {} has no such line)", anchor, function);
  fail(R"(the anchor "{}" does not resolve: no line of {} holds the text)", anchor, function);
}

std::optional<std::string> Anchors::numbered_anchor_for(std::string_view function,
                                                        std::string_view code,
                                                        const SourceFile& file, uint32_t line) {
  const std::vector<Line>& lines = lines_of_code(function, code);
  // Across files, the number would depend on which of them a manifest lists.
  if (lines.empty() || lines.front().source->file != &file || lines.back().source->file != &file)
    return std::nullopt;
  const auto own = std::ranges::lower_bound(lines, line, {}, &Line::number);
  if (own == lines.end() || own->number != line) return std::nullopt;
  std::string anchor =
      fmt::format("{}#{}{}{}", function, own - lines.begin() + 1, kSeparator, code);
  return printable(anchor) == anchor ? std::optional(anchor) : std::nullopt;
}

std::optional<std::string> Anchors::anchor_for(std::string_view function, const SourceFile& file,
                                               uint32_t line, bool is_heading) {
  const std::string_view whole = trim(file.line(line).value_or(""));
  const std::string_view code = code_of(whole, file);
  if (code.empty() || function.empty() || function.find(kSeparator) != std::string_view::npos) {
    return std::nullopt;
  }
  for (const std::string_view text :
       {is_heading ? code.substr(0, code.find('(')) : code, code, whole}) {
    std::string anchor = fmt::format("{}{}{}", function, kSeparator, text);
    const std::vector<Line> found = lines_with(function, text);
    // JSON cannot hold bytes that are not UTF-8.
    if (!text.empty() && found.size() == 1 && found[0].source->file == &file &&
        found[0].number == line && printable(anchor) == anchor) {
      return anchor;
    }
  }
  return numbered_anchor_for(function, code, file, line);
}

FramePattern after_anchor(FramePattern anchored, uint32_t lines) {
  anchored.subprogram.reset();
  anchored.lines_after = lines;
  for (std::optional<uint32_t>* line : {&anchored.line, &anchored.last_line}) {
    if (*line) **line += lines;
  }
  return anchored;
}

}  // namespace plumbline
