#include "backends/chains.h"

#include <cctype>
#include <map>

namespace plumbline::compiler {
namespace {

std::string identifier_of(const std::string& path) {
  std::string stem;
  for (const char character : std::filesystem::path(path).stem().string()) {
    const auto byte = static_cast<unsigned char>(character);
    const bool continues_a_character = (byte & 0xc0) == 0x80;
    if (!continues_a_character) stem += std::isalnum(byte) != 0 ? character : '_';
  }
  return stem;
}

}  // namespace

std::vector<CallSubprogram> subprograms_of(const Program& program, const PathMap& paths) {
  struct File {
    std::string path;
    std::string stem;
  };
  std::map<std::string_view, File> files;
  std::vector<CallSubprogram> subprograms;
  for (const InlinedCall& call : program.locations.calls) {
    const auto [file, is_new] = files.try_emplace(call.path);
    if (is_new) file->second = {paths(call.path), identifier_of(call.path)};
    const std::string linkage_name =
        subprograms.empty()
            ? program.module.strings[program.kernel().symbol]
            : fmt::format("{}@{}:{}:{}_s{}", call.function == "<lambda>" ? "lambda" : call.function,
                          file->second.stem, call.definition.line, call.definition.column,
                          subprograms.size() - 1);
    subprograms.push_back({call.function, linkage_name, file->second.path, call.definition});
  }
  return subprograms;
}

CallChain chain_of(const Locations& locations, tileir::DebugId location) {
  CallChain chain;
  if (location == tileir::kUnknownLocation) return chain;
  for (Origin at = locations.origins[location]; at.is_known();
       at = locations.calls[at.call].caller) {
    chain.push_back({at.call, at.position});
  }
  return chain;
}

}  // namespace plumbline::compiler
