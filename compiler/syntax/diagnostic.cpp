#include "syntax/diagnostic.h"

#include <algorithm>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kShownBytes = 160;
constexpr size_t kMessageBytes = 1000;

bool continues_a_character(char byte) {
  return (static_cast<unsigned char>(byte) & 0xc0) == 0x80;
}

std::string shown(std::string_view source) {
  std::string text(source);
  std::ranges::replace(text, '\t', ' ');
  return printable(text);
}

size_t width(std::string_view source) {
  const std::string text = shown(source);
  return text.size() - std::ranges::count_if(text, continues_a_character);
}

/// The line, or the part of a long one around the span, with the span underlined.
std::string excerpt(const SourceFile& file, const Span& span) {
  const std::vector<std::string_view> lines = split_lines(file.text);
  if (span.begin.line == 0 || span.begin.line > lines.size()) return "";
  const std::string_view line = lines[span.begin.line - 1];
  const size_t begin = std::min<size_t>(span.begin.column - 1, line.size());
  size_t first = begin > kShownBytes ? begin - kShownBytes / 2 : 0;
  while (first < begin && continues_a_character(line[first])) ++first;
  size_t last = std::min(line.size(), begin + kShownBytes);
  while (last < line.size() && continues_a_character(line[last])) ++last;
  const size_t end = span.end.line == span.begin.line
                         ? std::clamp<size_t>(span.end.column - 1, begin, last)
                         : last;
  const size_t marked = std::max<size_t>(width(line.substr(begin, end - begin)), 1);
  return fmt::format(
      "{:5} | {}\n      | {}^{}\n", span.begin.line, shown(line.substr(first, last - first)),
      std::string(width(line.substr(first, begin - first)), ' '), std::string(marked - 1, '~'));
}

std::string render(std::string_view level, const Remark& remark) {
  return fmt::format("{}:{}:{}: {}: {}\n{}", printable(remark.file->path), remark.span.begin.line,
                     remark.span.begin.column, level,
                     printable(abbreviate(remark.message, kMessageBytes)),
                     excerpt(*remark.file, remark.span));
}

}  // namespace

Diagnostic::Diagnostic(const Remark& error, std::span<const Remark> notes)
    : std::runtime_error(render("error", error) +
                         join(notes, "", [](const Remark& note) { return render("note", note); })),
      message_(error.message) {}

}  // namespace plumbline::compiler
