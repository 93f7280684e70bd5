#include "readers/read_artifact.h"

#include <array>

#include "readers/bytecode/bytecode_reader.h"
#include "readers/containers/host_file.h"
#include "readers/cubin/cubin_reader.h"
#include "readers/llvm_ir/llvm_ir_reader.h"
#include "readers/ptx/ptx_reader.h"
#include "support/error.h"
#include "support/files.h"
#include "tileir/reader.h"

namespace plumbline {
namespace {

struct Refusal {
  std::string_view magic;
  std::string_view advice;
};

constexpr std::string_view kBitcode = "this is LLVM bitcode; turn it into text with llvm-dis";
constexpr std::string_view kWideText = "the text is UTF-16; save it as UTF-8";

constexpr auto kRefusals = std::to_array<Refusal>({
    {"BC\xC0\xDE", kBitcode},
    {"\xDE\xC0\x17\x0B", kBitcode},
    {"\xED\x43\x4E\x7F", "this is LTO IR, which only NVIDIA's linker reads; check what it links"},
    {"!<thin>\n", "this is a thin archive; give the files that it lists"},
    {"\xFF\xFE", kWideText},
    {"\xFE\xFF", kWideText},
});

}  // namespace

Artifact read_image(std::string_view bytes, const ReadOptions& options) {
  if (bytes.empty()) fail("the file is empty");
  if (tileir::is_bytecode(bytes)) return read_bytecode(bytes);
  if (containers::is_elf(bytes)) return read_cubin(bytes, options);
  for (const Refusal& refusal : kRefusals) {
    if (bytes.starts_with(refusal.magic)) fail("{}", refusal.advice);
  }
  const std::string_view text = without_byte_order_mark(bytes);
  if (is_ptx(text)) return read_ptx({text, options.owner});
  if (is_llvm_ir(text)) return read_llvm_ir({text, options.owner});
  fail("neither Tile IR bytecode nor a cubin, LLVM IR, PTX or a file that holds fatbins");
}

Artifact read_artifact(const std::string& path, const ReadOptions& options) {
  const MappedFile file(path, kBinaryFileLimit);
  return read_artifact(path, file.bytes(), options);
}

Artifact read_artifact(const std::string& path, std::string_view bytes,
                       const ReadOptions& options) {
  Artifact artifact = within(path, [&] { return read_image(bytes, options); });
  artifact.path = path;
  return artifact;
}

}  // namespace plumbline
