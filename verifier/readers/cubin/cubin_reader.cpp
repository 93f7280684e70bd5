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

void add_dies(const ElfImage& image, dwarf::Dies dies, const cubin::LineTable& lines,
              bool cross_check, Artifact& artifact) {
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

class CubinReader {
 public:
  CubinReader(std::string_view bytes, const ReadOptions& options)
      : image_(bytes),
        options_(options),
        jobs_(bytes.size() > kMebibyte ? threads_for(options.jobs) : 1),
        has_dies_(!image_.bytes_of(".debug_info").empty()),
        names_(image_.bytes_of(".debug_str")),
        artifact_{.stage = Stage::kCubin,
                  .arch = cubin::architecture_of(image_),
                  .tools = cubin::tools_of(image_)} {
    artifact_.is_linked = image_.is_linked() && cubin::has_units(image_);
    artifact_.is_whole_program = image_.is_linked() && !artifact_.is_linked;
  }

  Artifact read() && {
    // The three parts share nothing until the DIEs are joined to the rows.
    for_each_in_order(3, jobs_, [&](size_t part) -> Finish {
      if (part == 0) read_rows();
      if (part == 1) return read_descriptions();
      if (part == 2 && options_.kernels.empty()) read_maps();
      return {};
    });
    if (artifact_.is_skimmed) return std::move(artifact_);
    if (ptx_ == nullptr) read_maps();
    if (registers_) registers_->add_to(artifact_, jobs_);
    cubin::add_instructions(image_, lines_, ptx_, sections_, artifact_.locations, jobs_);
    for (const Function& function : artifact_.functions)
      artifact_.mode = std::max(artifact_.mode, function.debug.mode);
    return std::move(artifact_);
  }

 private:
  void read_rows() {
    add_functions(image_, artifact_);
    // DIEs may know a function by another name than its symbol shows.
    if (!has_dies_ && may_skim(image_, artifact_, options_)) return;
    lines_ = within(".debug_line", [&] {
      return cubin::read_line_table(
          image_.bytes_of(".debug_line"), artifact_.locations,
          {image_.bytes_of(".debug_str"), image_.bytes_of(".debug_line_str")});
    });
  }

  /// The DIEs, or else the names of inlined functions. What it returns needs the rows.
  Finish read_descriptions() {
    if (has_dies_) {
      dies_ = within(".debug_info", [&] {
        return dwarf::read_dies_with_llvm(
            [&](std::string_view name) { return image_.bytes_of(name); }, artifact_.types);
      });
    } else if (jobs_ > 1 && options_.kernels.empty()) {
      names_.read_ahead();
    }
    return [this] { make_chains(); };
  }

  void make_chains() {
    if (has_dies_) {
      within(".debug_info",
             [&] { add_dies(image_, std::move(dies_), lines_, options_.cross_check, artifact_); });
    }
    artifact_.is_skimmed = may_skim(image_, artifact_, options_);
    if (!artifact_.is_skimmed) sections_ = cubin::code_sections(image_, lines_, names_, artifact_);
  }

  /// The maps from machine code to the PTX that it was made from.
  void read_maps() {
    ptx_ = std::make_shared<cubin::EmbeddedPtx>(image_, options_.owner);
    if (has_dies_) registers_.emplace(image_);
  }

  const ElfImage image_;
  const ReadOptions& options_;
  size_t jobs_;
  bool has_dies_;
  cubin::InlinedNames names_;
  Artifact artifact_;
  cubin::LineTable lines_;
  dwarf::Dies dies_;
  std::vector<cubin::CodeSection> sections_;
  std::shared_ptr<const cubin::EmbeddedPtx> ptx_;
  std::optional<cubin::RegisterMap> registers_;
};

}  // namespace

Artifact read_cubin(std::string_view bytes, const ReadOptions& options) {
  return CubinReader(bytes, options).read();
}

}  // namespace plumbline
