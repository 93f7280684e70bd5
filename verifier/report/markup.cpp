#include "report/markup.h"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "support/banner.h"
#include "support/text.h"

namespace plumbline {
namespace {

/// More backticks than any run in `text`.
std::string fence_for(std::string_view text, size_t shortest) {
  size_t run = 0;
  for (const char byte : text) {
    run = byte == '`' ? run + 1 : 0;
    shortest = std::max(shortest, run + 1);
  }
  std::string fence(shortest, '`');
  return fence;
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(printable(text), stream);
  return escaped;
}

std::string xml_lines(std::string_view text) {
  return join(split(text, '\n'), "\n", xml_text);
}

std::string markdown_code(std::string_view text) {
  const std::string shown = replace_all(printable(text), "|", "\\x7c");
  const std::string fence = fence_for(shown, 1);
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 || shown.empty() ? " " : "", shown);
}

std::string markdown_block(std::string_view lines) {
  return fmt::format("{0}text\n{1}{2}{0}\n", fence_for(lines, 3), lines,
                     lines.ends_with('\n') ? "" : "\n");
}

std::string markdown_prose(std::string_view text) {
  // GitHub finds links, mentions and emoji after it has undone escapes, so odd words become code.
  return join(split(text, ' '), " ", [](std::string_view word) {
    const std::string_view bare = word.substr(0, word.find_last_not_of(".,;:") + 1);
    const bool is_plain =
        is_exact_version(bare) || std::ranges::all_of(bare, [](unsigned char byte) {
          return std::isalnum(byte) != 0 || contains(std::string_view("-'()"), byte);
        });
    return (is_plain ? std::string(bare) : markdown_code(bare)).append(word.substr(bare.size()));
  });
}

}  // namespace plumbline
