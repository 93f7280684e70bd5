#include "readers/precious_file.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

#include "readers/llvm_ir/llvm_ir_reader.h"
#include "readers/ptx/ptx_reader.h"
#include "support/error.h"
#include "support/files.h"
#include "support/output.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr auto kCppSuffixes =
    std::to_array<std::string_view>({".c", ".cc", ".cpp", ".cxx", ".c++", ".cu", ".cuh", ".h",
                                     ".hh", ".hpp", ".hxx", ".inl", ".inc", ".ipp", ".tpp"});
constexpr auto kOtherSourceSuffixes = std::to_array<std::string_view>(
    {".py", ".pyi", ".pyx", ".ipynb", ".rs", ".cl", ".hip", ".jl", ".mojo", ".f", ".f90", ".cuf"});
constexpr auto kGpuCodeSuffixes = std::to_array<std::string_view>(
    {".bc", ".tileirbc", ".ll", ".ltoir", ".ptx", ".cubin", ".fatbin", ".o", ".a", ".so"});

/// Every binary format that holds code has a zero byte this early.
constexpr size_t kBinaryHeadSize = 4096;

/// Looks at the name itself, and at that of the file that it is a link to.
template <typename Suffixes>
bool has_suffix_among(const Suffixes& suffixes, const std::string& path) {
  std::error_code ignored;
  return std::ranges::any_of(
      std::array{std::filesystem::path(path), std::filesystem::canonical(path, ignored)},
      [&](const std::filesystem::path& name) {
        std::string suffix = name.extension();
        for (char& byte : suffix)
          byte = static_cast<char>(std::tolower(static_cast<uint8_t>(byte)));
        return contains(suffixes, suffix);
      });
}

}  // namespace

bool has_cpp_suffix(const std::string& path) {
  return has_suffix_among(kCppSuffixes, path);
}

void require_no_source(const std::string& output) {
  if (!has_content_to_lose(output)) return;
  if (has_cpp_suffix(output) || has_suffix_among(kOtherSourceSuffixes, output) ||
      MappedFile(output, SIZE_MAX).bytes().starts_with("#!"))
    fail("{}: the output would replace a source file", output);
}

void require_no_gpu_code(const std::string& output) {
  if (has_content_to_lose(output)) {
    const MappedFile file(output, SIZE_MAX);
    const std::string_view text = without_byte_order_mark(file.bytes());
    if (contains(text.substr(0, kBinaryHeadSize), '\0') || text.starts_with("!<thin>\n"))
      fail("{}: the output would replace GPU code or another file that is not text", output);
    if (is_ptx(text) || is_llvm_ir(text)) fail("{}: the output would replace GPU code", output);
  }
  // A build that failed may have left it empty or absent, and the run must not pass without it.
  if (!is_standard_output(output) && has_suffix_among(kGpuCodeSuffixes, output))
    fail("{}: the output is named as GPU code is", output);
}

}  // namespace plumbline
