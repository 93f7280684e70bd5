#include "source/source_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "model/chain.h"
#include "source/extents.h"
#include "source/tokens.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::vector<FunctionExtent> find_functions(std::string_view code, Language language) {
  switch (language) {
    case Language::kPython:
      return python_extents(code);
    case Language::kCpp:
      return cpp_extents(code);
    case Language::kRust:
      return rust_extents(code);
    default:
      return {};
  }
}

bool has_whole(std::string_view code, std::string_view words) {
  for (size_t at = 0; (at = code.find(words, at)) != std::string_view::npos; ++at) {
    const size_t end = at + words.size();
    if ((at == 0 || !is_identifier_byte(code[at - 1])) &&
        (end == code.size() || !is_identifier_byte(code[end])))
      return true;
  }
  return false;
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string_view text)
    : path_(std::move(path)), language_(language_of(path_)) {
  text_ = text.find('\r') == std::string_view::npos
              ? std::string(text)
              : replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  if (!text_.empty() && text_.back() != '\n') text_.push_back('\n');
  for (size_t start = 0; start < text_.size(); start = text_.find('\n', start) + 1)
    line_starts_.push_back(start);
}

std::optional<std::string_view> SourceFile::line(uint32_t number) const {
  if (number == 0 || number > line_starts_.size()) return std::nullopt;
  const std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

uint32_t SourceFile::line_at(size_t offset) const {
  return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) -
                               line_starts_.begin());
}

const SourceFile::Structure& SourceFile::structure() const {
  std::call_once(has_structure_, [&] {
    Structure& found = structure_;
    found.code = mask_non_code(text_, language_);
    std::vector<Range> ranges;
    for (const FunctionExtent& extent : find_functions(found.code, language_)) {
      found.functions.push_back({extent.name, line_at(extent.first), line_at(extent.last),
                                 line_at(extent.mark), line_at(extent.keyword),
                                 line_at(extent.body)});
      ranges.push_back({found.functions.back().first, found.functions.back().last + 1});
    }
    found.by_lines = IntervalIndex(ranges);
    for (const SourceFunction& function : found.functions)
      found.by_name[function.name].push_back(&function);
  });
  return structure_;
}

std::vector<const SourceFunction*> SourceFile::functions_holding(uint32_t line) const {
  std::vector<const SourceFunction*> holding;
  for (const size_t index : structure().by_lines.overlapping({line, uint64_t{line} + 1}))
    holding.push_back(&structure_.functions[index]);
  return holding;
}

std::span<const SourceFunction* const> SourceFile::functions_named(std::string_view name) const {
  const auto found = structure().by_name.find(name);
  if (found == structure_.by_name.end()) return {};
  return found->second;
}

std::string_view SourceFile::code_of(uint32_t first, uint32_t last) const {
  if (first == 0 || first > line_count()) return "";
  const size_t end = last < line_count() ? line_starts_[last] : text_.size();
  return std::string_view(structure().code).substr(0, end).substr(line_starts_[first - 1]);
}

bool SourceFile::has_code(uint32_t number) const {
  if (code_of(number, number).find_first_not_of(" \t\f\v\n") != std::string_view::npos) return true;
  // The mask hides the preprocessor's lines too.
  return language_ == Language::kCpp && (trim(line(number).value_or("")).starts_with('#') ||
                                         line(number - 1).value_or("").ends_with('\\'));
}

std::pair<uint32_t, uint32_t> SourceFile::statement_at(uint32_t number) const {
  if (number == 0 || number > line_count()) return {number, number};
  const std::vector<uint32_t>& starts = statement_starts_.get([&] {
    std::vector<uint32_t> found = {1};
    int depth = 0;
    for (const Token& token : tokens_of(structure().code, true)) {
      const bool is_block =
          language_ != Language::kPython && (token.text == "{" || token.text == "}");
      if (!is_block) depth = std::max(0, depth + token.bracket_step());
      if (token.text == "\n" && depth == 0) found.push_back(line_at(token.offset) + 1);
    }
    found.push_back(static_cast<uint32_t>(line_count() + 1));
    return found;
  });
  const auto next = std::ranges::upper_bound(starts, number);
  return {*(next - 1), *next - 1};
}

bool SourceFile::has_word(std::string_view word, uint32_t first, uint32_t last) const {
  return !word.empty() && has_whole(code_of(first, last), word);
}

bool SourceFile::has_macro_at_top_level(uint32_t number) const {
  const std::vector<Token> tokens = tokens_of(code_of(number, number), false);
  if (language_ == Language::kPython || tokens.empty()) return false;
  if (language_ == Language::kRust && tokens.front().text == "#")
    return functions_holding(number).empty();
  if (!tokens.front().is_word()) return false;
  // A declaration has a type before its name. A macro that stands alone may be read as part of the
  // next function's heading.
  const bool is_invocation =
      tokens.size() == 1 || tokens[1].text == "(" || tokens[1].text == "!" || tokens[1].text == ";";
  return is_invocation &&
         std::ranges::all_of(functions_holding(number), [&](const SourceFunction* function) {
           return number < function->mark;
         });
}

bool SourceFile::defines_class(std::string_view name) const {
  return has_whole(structure().code, "struct " + std::string(name)) ||
         has_whole(structure().code, "class " + std::string(name));
}

std::vector<uint32_t> SourceFile::lines_of(std::string_view function) const {
  std::set<uint32_t> lines;
  for (const SourceFunction* each : functions_named(plain_function_name(function))) {
    for (uint32_t number = each->first; number <= each->last; ++number) lines.insert(number);
  }
  return {lines.begin(), lines.end()};
}

}  // namespace plumbline
