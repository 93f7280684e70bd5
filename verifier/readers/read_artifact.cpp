#include "readers/read_artifact.h"

#include "readers/bytecode/bytecode_reader.h"
#include "readers/cubin/cubin_reader.h"
#include "support/error.h"
#include "support/files.h"
#include "tileir/reader.h"

namespace plumbline {

Artifact read_artifact(const std::string& path, const ReadOptions& options) {
  const MappedFile file(path, kBinaryFileLimit);
  return read_artifact(path, file.bytes(), options);
}

Artifact read_artifact(const std::string& path, std::string_view bytes,
                       const ReadOptions& options) {
  Artifact artifact = within(path, [&] {
    if (bytes.empty()) fail("the file is empty");
    if (tileir::is_bytecode(bytes)) return read_bytecode(bytes);
    if (bytes.starts_with("\177ELF")) return read_cubin(bytes, options.cross_check);
    fail("neither Tile IR bytecode nor a cubin");
  });
  artifact.path = path;
  return artifact;
}

}  // namespace plumbline
