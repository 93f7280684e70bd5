#include "source/source_file.h"

#include <algorithm>
#include <set>
#include <utility>

#include "source/masking.h"
#include "support/text.h"

namespace plumbline {
namespace {

std::vector<FunctionExtent> find_functions(std::string_view text, Language language) {
  switch (language) {
    case Language::kPython:
      return python_extents(mask_non_code(text, language));
    case Language::kCpp:
      return cpp_extents(mask_non_code(text, language));
    case Language::kRust:
      return rust_extents(mask_non_code(text, language));
    default:
      return {};
  }
}

}  // namespace

SourceFile::SourceFile(std::string path, std::string_view text) : path_(std::move(path)) {
  for (const std::string_view next : split_lines(text)) {
    line_starts_.push_back(text_.size());
    text_.append(next).push_back('\n');
  }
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

std::vector<uint32_t> SourceFile::lines_of(std::string_view function) const {
  if (!functions_) functions_ = find_functions(text_, language_of(path_));
  std::set<uint32_t> lines;
  for (const FunctionExtent& extent : *functions_) {
    if (extent.name != plain_function_name(function)) continue;
    const uint32_t last = line_at(extent.last);
    for (uint32_t number = line_at(extent.first); number <= last; ++number) lines.insert(number);
  }
  return {lines.begin(), lines.end()};
}

std::string_view plain_function_name(std::string_view name) {
  if (!name.starts_with("operator")) name = name.substr(0, name.find('<', 1));
  const size_t qualifier = name.rfind("::");
  return qualifier == std::string_view::npos ? name : name.substr(qualifier + 2);
}

}  // namespace plumbline
