#include "manifest/anchors.h"

#include <vector>

#include "source/masking.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr std::string_view kSeparator = ": ";

struct Occurrence {
  const ListedSource* source;
  uint32_t line;
};

std::vector<Occurrence> occurrences(std::string_view function, std::string_view text,
                                    std::span<const ListedSource> sources) {
  std::vector<Occurrence> found;
  for (const ListedSource& source : sources) {
    for (const uint32_t line : source.file->lines_of(function)) {
      if (source.file->line(line).value_or("").find(text) != std::string_view::npos) {
        found.push_back({&source, line});
      }
    }
  }
  return found;
}

}  // namespace

FramePattern resolve_anchor(const std::string& anchor, std::span<const ListedSource> sources) {
  const size_t separator = anchor.find(kSeparator);
  const std::string_view text =
      separator == std::string::npos
          ? std::string_view()
          : std::string_view(anchor).substr(separator + kSeparator.size());
  if (separator == 0 || trim(text).empty()) {
    fail(R"("{}" is neither "function: text" nor "...")", anchor);
  }
  if (sources.empty()) fail(R"(the anchor "{}" needs the manifest to list "sources")", anchor);
  const std::string function = anchor.substr(0, separator);
  const std::vector<Occurrence> found = occurrences(function, text, sources);
  if (found.size() == 1) {
    return {.anchor = anchor,
            .subprogram = function,
            .file = found.front().source->name,
            .line = found.front().line};
  }
  if (found.size() > 1) {
    fail(R"(the anchor "{}" is ambiguous: {}:{} and {}:{} both hold the text)", anchor,
         found[0].source->name, found[0].line, found[1].source->name, found[1].line);
  }
  if (occurrences(function, "", sources).empty()) {
    fail(R"(the anchor "{}" does not resolve: the sources define no function {})", anchor,
         function);
  }
  fail(R"(the anchor "{}" does not resolve: no line of {} holds the text)", anchor, function);
}

std::optional<std::string> anchor_for(std::string_view function, const SourceFile& file,
                                      uint32_t line, std::span<const ListedSource> sources) {
  const std::string_view whole = trim(file.line(line).value_or(""));
  // Without its comment, the anchor survives a reworded one.
  const std::string masked = mask_non_code(whole, language_of(file.path()));
  const std::string_view code = whole.substr(0, masked.find_last_not_of(" \t") + 1);
  if (code.empty() || function.empty() || function.find(kSeparator) != std::string_view::npos) {
    return std::nullopt;
  }
  for (const std::string_view text : {code, whole}) {
    std::string anchor = fmt::format("{}{}{}", function, kSeparator, text);
    const std::vector<Occurrence> found = occurrences(function, text, sources);
    // JSON cannot hold bytes that are not UTF-8.
    if (found.size() == 1 && found[0].source->file == &file && found[0].line == line &&
        printable(anchor) == anchor) {
      return anchor;
    }
  }
  return std::nullopt;
}

}  // namespace plumbline
