#include "source/source_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "model/chain.h"
#include "source/extents.h"
#include "source/tokens.h"
#include "support/byte_search.h"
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

SourceFile::SourceFile(std::string path, std::string text)
    : path_(std::move(path)), language_(language_of(path_)), text_(std::move(text)) {
  if (text_.find('\r') != std::string::npos)
    text_ = replace_all(replace_all(text_, "\r\n", "\n"), "\r", "\n");
  if (!text_.empty() && text_.back() != '\n') text_.push_back('\n');
  line_starts_.reserve(text_.size() / 32);
  size_t start = 0;
  SearchFor<'\n'>(text_).for_each(
      [&](size_t newline) { line_starts_.push_back(std::exchange(start, newline + 1)); });
}

std::optional<std::string_view> SourceFile::line(uint32_t number) const {
  if (number == 0 || number > line_starts_.size()) return std::nullopt;
  const std::string_view rest = std::string_view(text_).substr(line_starts_[number - 1]);
  return rest.substr(0, rest.find('\n'));
}

uint32_t SourceFile::line_at(size_t offset, uint32_t near) const {
  constexpr size_t kFewLines = 16;
  if (near != 0 && near + kFewLines < line_count() && offset >= line_starts_[near - 1] &&
      offset < line_starts_[near + kFewLines]) {
    while (line_starts_[near] <= offset) ++near;
    return near;
  }
  return static_cast<uint32_t>(std::ranges::upper_bound(line_starts_, offset) -
                               line_starts_.begin());
}

SourceFile::Structure SourceFile::find_structure() const {
  Structure found{mask_non_code(text_, language_)};
  std::vector<Range> ranges;
  for (FunctionExtent& extent : find_functions(found.code, language_)) {
    const uint32_t first = line_at(extent.first, ranges.empty() ? 0 : found.functions.back().last);
    const auto line_of = [&](size_t offset) { return line_at(offset, first); };
    found.functions.push_back({std::move(extent.name), first, line_of(extent.last),
                               line_of(extent.mark), line_of(extent.keyword),
                               line_of(extent.body)});
    ranges.push_back({first, found.functions.back().last + 1});
  }
  found.by_lines = IntervalIndex(ranges);
  return found;
}

std::vector<const SourceFunction*> SourceFile::functions_holding(uint32_t line) const {
  std::vector<const SourceFunction*> holding;
  for (const size_t index : structure().by_lines.overlapping({line, uint64_t{line} + 1}))
    holding.push_back(&functions()[index]);
  return holding;
}

std::span<const SourceFunction* const> SourceFile::functions_named(std::string_view name) const {
  const auto& by_name = by_name_.get([&] {
    std::unordered_map<std::string_view, std::vector<const SourceFunction*>> named;
    for (const SourceFunction& function : functions()) named[function.name].push_back(&function);
    return named;
  });
  const auto found = by_name.find(name);
  if (found == by_name.end()) return {};
  return found->second;
}

std::string_view SourceFile::code_of(uint32_t first, uint32_t last) const {
  if (first == 0 || first > line_count()) return "";
  const size_t end = last < line_count() ? line_starts_[last] : text_.size();
  return std::string_view(structure().code).substr(0, end).substr(line_starts_[first - 1]);
}

bool SourceFile::has_code(uint32_t number) const {
  const std::string_view code = code_of(number, number);
  const auto is_blank = [](char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\f'); };
  // From the end, as a line has more blanks before its code than after it.
  if (!std::ranges::all_of(code.rbegin(), code.rend(), is_blank)) return true;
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
