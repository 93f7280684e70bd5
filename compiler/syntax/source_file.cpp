#include "syntax/source_file.h"

#include "support/error.h"
#include "support/files.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

constexpr size_t kSourceLimit = 16 * kMebibyte;

}  // namespace

SourceFile read_source_file(const std::string& path) {
  const std::string saved = read_text_file(path, kSourceLimit);
  SourceFile file{path};
  size_t number = 0;
  for (const std::string_view line : split_lines(saved)) {
    ++number;
    if (!is_utf8(line) || contains(line, '\0')) {
      fail("{}: line {} is not UTF-8 text; save the file as UTF-8", path, number);
    }
    file.text.append(line).push_back('\n');
  }
  return file;
}

}  // namespace plumbline::compiler
