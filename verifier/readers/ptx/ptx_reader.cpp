#include "readers/ptx/ptx_reader.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ptx/effects.h"
#include "ptx/parser.h"
#include "readers/dwarf/address.h"
#include "readers/dwarf/scopes.h"
#include "readers/ptx/ptx_code.h"
#include "readers/ptx/ptx_symbols.h"
#include "readers/source_name.h"
#include "support/banner.h"
#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

using ptx::Loc;
using ptx::Position;

/// 72 for "7.2".
uint32_t version_number(std::string_view version) {
  const std::vector<std::string_view> parts = split(version, '.');
  const std::optional<uint64_t> major = number_in<uint64_t>(parts.front());
  const std::optional<uint64_t> minor = number_in<uint64_t>(parts.back());
  if (parts.size() != 2 || !major || !minor) fail("\"{}\" is not a PTX version", version);
  return static_cast<uint32_t>(*major * 10 + *minor);
}

/// nvcc, NVRTC and libNVVM are one compiler, which gives its version in the heading.
std::vector<Tool> tools_of(std::string_view text) {
  const std::string_view heading = text.substr(0, text.find(".version"));
  if (heading.find("NVIDIA NVVM Compiler") == std::string_view::npos) return {};
  return {{"libnvvm", version_in_banner(heading)}};
}

std::vector<std::string> unknown_words_in(const ptx::Module& module) {
  std::vector<std::string> words(module.unknown_directives.begin(),
                                 module.unknown_directives.end());
  for (const auto& [text, mnemonic] : module.mnemonics) {
    if (mnemonic.opcode == nullptr) words.push_back(text.substr(0, text.find('.')));
  }
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

class PtxReader {
 public:
  PtxReader(const std::shared_ptr<const PtxFile>& source, Artifact& artifact)
      : source_(source), module_(source->module), artifact_(artifact), pool_(artifact.locations) {}

  void read() {
    read_files();
    for (const ptx::Feature& feature : module_.features) {
      if (feature.since <= version_number(module_.version)) continue;
      object(Irregularity::Kind::kDirectiveTooNew,
             fmt::format("line {}: {} needs PTX {}.{}, but .version is {}", feature.text_line,
                         feature.name, feature.since / 10, feature.since % 10, module_.version));
    }
    for (const ptx::Function& definition : module_.functions) {
      const std::string symbol(definition.symbol);
      artifact_.functions.push_back(
          {.symbol = symbol,
           .is_kernel = definition.is_entry,
           .stage = Stage::kPtx,
           .begin = definition.first_line,
           .end = definition.last_line + 1,
           .debug = {.subprogram = pool_.subprogram({source_name_of(symbol), symbol})}});
    }
    for (const auto& [name, section] : symbols_.undefined()) {
      object(Irregularity::Kind::kUndefinedSymbol,
             fmt::format("{} refers to {}, which the PTX does not define", abbreviate(section, 40),
                         abbreviate(name, 200)));
    }
    artifact_.shared_symbols = symbols_.shared();
    strings_ = symbols_.section(".debug_str");
    // Without `debug` on the target, ptxas drops the DIEs.
    if (module_.targets_debug) within(".debug_info", [&] { add_dies(); });
    for (size_t index = 0; index < module_.functions.size(); ++index) {
      add_instructions(module_.functions[index], artifact_.functions[index]);
      artifact_.mode = std::max(artifact_.mode, artifact_.functions[index].debug.mode);
    }
    if (module_.targets_debug && artifact_.mode != Mode::kNone) artifact_.mode = Mode::kFull;
  }

 private:
  void object(Irregularity::Kind kind, std::string detail) {
    artifact_.irregularities.push_back({kind, std::move(detail)});
  }

  void read_files() {
    for (const ptx::File& file : module_.files) {
      if (files_.emplace(file.number, pool_.escaped_path(file.directory, file.name)).second)
        continue;
      object(Irregularity::Kind::kFileNumber,
             fmt::format("line {}: file {} is defined again", file.text_line, file.number));
    }
  }

  const SourcePath* file(uint64_t number, std::string_view user) {
    const auto [known, is_undefined] = files_.try_emplace(number);
    if (is_undefined) {
      known->second = pool_.path(fmt::format("(file {})", number));
      object(Irregularity::Kind::kFileNumber,
             fmt::format("{} names file {}, which no .file defines", user, number));
    }
    return known->second;
  }

  void add_dies() {
    std::map<std::string_view, std::string> linked;
    dwarf::Dies dies = dwarf::read_dies_with_llvm(
        [&](std::string_view name) -> std::string_view {
          return linked[name] = symbols_.section(name);
        },
        artifact_.types);
    // A function's DIE starts at a label somewhere in its body.
    std::map<uint64_t, Function*> by_address;
    for (const dwarf::CodeDie& die : dies.code) {
      const uint64_t entry = dies.entry_of(die);
      const uint64_t line = offset_of(entry);
      const auto holder = std::ranges::upper_bound(artifact_.functions, line, {}, &Function::end);
      if (die.tag == dwarf::CodeDie::Tag::kSubprogram && entry != 0 &&
          holder != artifact_.functions.end() && holder->begin <= line) {
        by_address.emplace(entry, &*holder);
      }
    }
    const auto numbered = [&](uint64_t /*program*/, uint64_t number) {
      return number != 0 ? file(number, "a DIE") : nullptr;
    };
    const auto find_storage = [&](const Function* function, const Variable& /*variable*/,
                                  std::string_view /*linkage_name*/, Storage& storage) {
      symbols_.find_storage(
          function != nullptr ? &module_.functions[function - artifact_.functions.data()] : nullptr,
          storage);
    };
    dwarf::add_scopes(dies, numbered, find_storage, by_address, artifact_);
  }

  const Subprogram* inlined_subprogram(const Loc& loc) {
    const std::string_view label = loc.function_name.label;
    if (label != ".debug_str" && !module_.data_labels.contains(label)) {
      fail("line {}: no .section has the label {}", loc.text_line, label);
    }
    const uint64_t offset = symbols_.value_of(label) + loc.function_name.offset;
    const Subprogram*& known = inlined_[offset];
    if (known == nullptr) {
      const auto name = within(".debug_str", [&] { return string_at(strings_, offset); });
      known = pool_.subprogram({source_name_of(name), std::string(name)});
    }
    return known;
  }

  /// PTX names a caller by its position alone, which means the latest use of that position.
  Row locate(const Loc& loc, const DebugGraph& debug, const std::map<Position, Row>& latest) {
    const Position& position = loc.position;
    Frame frame{.file = files_.contains(position.file)
                            ? files_[position.file]
                            : file(position.file, fmt::format("line {}", loc.text_line)),
                .line = position.line};
    if (position.column != 0) frame.column = position.column;
    if (debug.has_bare_rows) return {.chain = pool_.chain(frame, nullptr)};
    frame.subprogram = loc.inlined_at ? inlined_subprogram(loc) : debug.subprogram;
    const auto call = loc.inlined_at ? latest.find(*loc.inlined_at) : latest.end();
    if (call == latest.end()) {
      return {.chain = pool_.chain(frame, nullptr),
              .has_unknown_caller = loc.inlined_at.has_value()};
    }
    // In a recursive template the latest use may be this very frame, or one that it called.
    for (const Chain* used = call->second.chain; used->caller != nullptr; used = used->caller) {
      const Frame& caller = used->caller->frame;
      if (used->frame.subprogram == frame.subprogram && caller.line == call->first.line &&
          caller.subprogram != frame.subprogram && caller.file == call->second.chain->frame.file &&
          caller.column == call->second.chain->frame.column) {
        return {.chain = pool_.chain(frame, used->caller)};
      }
    }
    return {.chain = pool_.chain(frame, call->second.chain),
            .has_unknown_caller = call->second.has_unknown_caller};
  }

  void add_instructions(const ptx::Function& definition, Function& function) {
    std::map<Position, Row> latest;
    std::vector<Row> rows = {{}};
    std::vector<const Chain*> chains;
    for (const Loc& loc : definition.locs) {
      rows.push_back(locate(loc, function.debug, latest));
      latest[loc.position] = rows.back();
      chains.push_back(rows.back().chain);
    }
    if (!definition.locs.empty()) {
      function.debug.mode = std::max(function.debug.mode, Mode::kLine);
      function.debug.location = rows[1].chain;
    }
    function.instructions.reserve(definition.instructions.size());
    uint32_t locs = 0;
    for (const ptx::Instruction& instruction : definition.instructions) {
      const bool is_new = std::exchange(locs, instruction.locs_before) != instruction.locs_before;
      function.add({.kind = ptx::effect_of(instruction).kind,
                    .op = instruction.mnemonic->text,
                    .begin = instruction.text_line,
                    .end = instruction.text_line + 1},
                   is_new ? std::optional(rows[locs]) : std::nullopt);
    }
    function.complete(std::make_shared<const PtxCode>(source_, definition, std::move(chains)));
  }

  const std::shared_ptr<const PtxFile>& source_;
  const ptx::Module& module_;
  Artifact& artifact_;
  LocationPool& pool_;
  std::map<uint64_t, const SourcePath*> files_;
  PtxSymbols symbols_{module_};
  std::string strings_;
  std::map<uint64_t, const Subprogram*> inlined_;
};

}  // namespace

bool is_ptx(std::string_view text) {
  return ptx::starts_as_module(text);
}

Artifact read_ptx(SharedBytes text) {
  const auto source = std::make_shared<const PtxFile>(std::move(text));
  const ptx::Module& module = source->module;
  Artifact artifact{.stage = Stage::kPtx,
                    .arch = module.target,
                    .format_version = std::string(module.version),
                    .tools = tools_of(source->text.view()),
                    .unknown_words = unknown_words_in(module)};
  PtxReader(source, artifact).read();
  return artifact;
}

}  // namespace plumbline
