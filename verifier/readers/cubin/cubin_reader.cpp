#include "readers/cubin/cubin_reader.h"

#include <algorithm>
#include <map>
#include <span>

#include "readers/cubin/elf_image.h"
#include "readers/cubin/identity.h"
#include "readers/cubin/line_program.h"
#include "readers/cubin/sites.h"
#include "readers/dwarf/dies.h"
#include "readers/dwarf/scopes.h"
#include "readers/source_name.h"
#include "support/error.h"

namespace plumbline {
namespace {

using cubin::ElfImage;
using cubin::FunctionSymbol;

void add_functions(const ElfImage& image, Artifact& artifact) {
  for (const FunctionSymbol& symbol : image.functions()) {
    const std::string name(symbol.name);
    artifact.functions.push_back(
        {.symbol = name,
         .is_kernel = symbol.is_kernel,
         .stage = Stage::kCubin,
         .subprogram = artifact.locations.subprogram({source_name_of(name), name}),
         .section = std::string(image.sections()[symbol.section].name),
         .begin = symbol.begin,
         .end = symbol.end});
  }
}

std::optional<std::string> second_opinion(const ElfImage& image, const dwarf::Dies& dies) {
  try {
    return dwarf::first_difference(dies, dwarf::read_dies_with_libdwarf(image.relocated_file()));
  } catch (const Error& error) {
    return fmt::format("LLVM reads the DIEs, but libdwarf does not: {}", error.what());
  }
}

void add_dies(const ElfImage& image, const cubin::LineTable& lines, bool cross_check,
              Artifact& artifact) {
  const dwarf::Dies dies =
      dwarf::read_dies_with_llvm({image.bytes_of(".debug_info"), image.bytes_of(".debug_abbrev"),
                                  image.bytes_of(".debug_str")});
  artifact.compile_units = dies.units;
  std::map<uint64_t, Function*> by_address;
  for (size_t index = 0; index < artifact.functions.size(); ++index) {
    const FunctionSymbol& symbol = image.functions()[index];
    by_address.emplace(address_in(symbol.section, symbol.begin), &artifact.functions[index]);
  }
  const auto file = [&](uint64_t program, uint64_t number) {
    const auto files = lines.files.find(program);
    return files != lines.files.end() && number <= files->second.size() ? files->second[number - 1]
                                                                        : nullptr;
  };
  dwarf::add_scopes(dies, file, by_address, artifact.locations);
  if (!cross_check) return;
  if (std::optional<std::string> difference = second_opinion(image, dies)) {
    artifact.irregularities.push_back({Irregularity::Kind::kReadersDisagree, *difference});
  }
}

void add_sites(const ElfImage& image, const cubin::LineTable& lines, Artifact& artifact) {
  cubin::SiteBuilder builder(image, lines, artifact.locations);
  const std::vector<FunctionSymbol>& symbols = image.functions();
  for (size_t first = 0, last = 0; first < symbols.size(); first = last) {
    while (last < symbols.size() && symbols[last].section == symbols[first].section) ++last;
    builder.add_sites(symbols[first].section,
                      std::span(artifact.functions).subspan(first, last - first));
  }
}

}  // namespace

Artifact read_cubin(std::string_view bytes, bool cross_check) {
  const ElfImage image(bytes);
  Artifact artifact{.stage = Stage::kCubin,
                    .arch = cubin::architecture_of(image),
                    .tools = cubin::tools_of(image)};
  add_functions(image, artifact);
  const cubin::LineTable lines = within(".debug_line", [&] {
    return cubin::read_line_table(image.bytes_of(".debug_line"), artifact.locations);
  });
  if (!image.bytes_of(".debug_info").empty()) {
    within(".debug_info", [&] { add_dies(image, lines, cross_check, artifact); });
  }
  add_sites(image, lines, artifact);
  for (const Function& function : artifact.functions) {
    artifact.mode = std::max(artifact.mode, function.mode);
  }
  return artifact;
}

}  // namespace plumbline
