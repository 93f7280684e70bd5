#include "readers/cubin/cubin_reader.h"

#include <algorithm>
#include <map>
#include <span>

#include "readers/cubin/call_frames.h"
#include "readers/cubin/elf_image.h"
#include "readers/cubin/identity.h"
#include "readers/cubin/instructions.h"
#include "readers/cubin/line_table.h"
#include "readers/cubin/register_map.h"
#include "readers/dwarf/dies.h"
#include "readers/dwarf/scopes.h"
#include "readers/source_name.h"
#include "support/error.h"
#include "support/files.h"
#include "support/parallel.h"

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
         .section = std::string(image.sections()[symbol.section].name),
         .begin = symbol.begin,
         .end = symbol.end,
         .debug = {.subprogram = artifact.locations.subprogram({source_name_of(name), name})}});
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
  dwarf::Dies dies = dwarf::read_dies_with_llvm(
      [&](std::string_view name) { return image.bytes_of(name); }, artifact.types);
  std::map<uint64_t, Function*> by_address;
  for (size_t index = 0; index < artifact.functions.size(); ++index) {
    const FunctionSymbol& symbol = image.functions()[index];
    by_address.emplace(address_in(symbol.section, symbol.begin), &artifact.functions[index]);
  }
  const auto file = [&](uint64_t program, uint64_t number) {
    const auto files = lines.files.find(program);
    return files != lines.files.end() && number < files->second.size() ? files->second[number]
                                                                       : nullptr;
  };
  cubin::StorageIndex places(image);
  const auto find_storage = [&](const Function* function, const Variable& variable,
                                std::string_view linkage_name, Storage& storage) {
    places.find_storage(
        function != nullptr ? &image.functions()[function - artifact.functions.data()] : nullptr,
        variable.address_class, linkage_name, storage);
  };
  dwarf::add_scopes(dies, file, find_storage, by_address, artifact);
  cubin::review_call_frames(image, places, artifact);
  if (!cross_check) return;
  if (std::optional<std::string> difference = second_opinion(image, dies)) {
    artifact.irregularities.push_back({Irregularity::Kind::kReadersDisagree, *difference});
  }
}

/// Code that is still to be linked may hold a callee of what is wanted.
bool may_skim(const ElfImage& image, const Artifact& artifact, const ReadOptions& options) {
  const auto is_wanted = [&](const Function& function) {
    return std::ranges::any_of(options.kernels,
                               [&](const std::string& name) { return function.is_named(name); });
  };
  return !options.kernels.empty() && image.is_linked() &&
         std::ranges::none_of(artifact.functions, is_wanted);
}

}  // namespace

Artifact read_cubin(std::string_view bytes, const ReadOptions& options) {
  const ElfImage image(bytes);
  Artifact artifact{.stage = Stage::kCubin,
                    .arch = cubin::architecture_of(image),
                    .tools = cubin::tools_of(image)};
  artifact.is_linked = image.is_linked() && cubin::has_units(image);
  artifact.is_whole_program = image.is_linked() && !artifact.is_linked;
  const bool has_dies = !image.bytes_of(".debug_info").empty();
  cubin::LineTable lines;
  std::vector<cubin::CodeSection> sections;
  const auto read_locations = [&] {
    add_functions(image, artifact);
    // DIEs may know a function by another name than its symbol shows.
    if (has_dies || !may_skim(image, artifact, options)) {
      lines = within(".debug_line", [&] {
        return cubin::read_line_table(
            image.bytes_of(".debug_line"), artifact.locations,
            {image.bytes_of(".debug_str"), image.bytes_of(".debug_line_str")});
      });
    }
    if (has_dies)
      within(".debug_info", [&] { add_dies(image, lines, options.cross_check, artifact); });
    artifact.is_skimmed = may_skim(image, artifact, options);
    if (artifact.is_skimmed) return;
    sections = cubin::code_sections(image, lines, artifact);
  };
  // The two take about as long, and share nothing.
  std::shared_ptr<const cubin::EmbeddedPtx> ptx;
  std::optional<cubin::RegisterMap> registers;
  const auto read_embedded = [&] {
    ptx = std::make_shared<cubin::EmbeddedPtx>(image, options.owner);
    if (has_dies) registers.emplace(image);
  };
  const size_t jobs = bytes.size() > kMebibyte ? options.jobs : 1;
  for_each_in_order(2, jobs, [&](size_t part) {
    if (part == 0) read_locations();
    if (part == 1 && options.kernels.empty()) read_embedded();
    return Finish();
  });
  if (artifact.is_skimmed) return artifact;
  if (ptx == nullptr) read_embedded();
  if (registers) registers->add_to(artifact, jobs);
  cubin::add_instructions(image, lines, ptx, sections, artifact.locations, jobs);
  for (const Function& function : artifact.functions) {
    artifact.mode = std::max(artifact.mode, function.debug.mode);
  }
  return artifact;
}

}  // namespace plumbline
