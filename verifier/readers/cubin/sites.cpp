#include "readers/cubin/sites.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "readers/cubin/effects.h"
#include "readers/cubin/operation_map.h"
#include "readers/source_name.h"
#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/parallel.h"

namespace plumbline::cubin {
namespace {

/// The function of each instruction, or null.
std::vector<Function*> owners_of(const ElfImage& image, const CodeSection& section) {
  std::vector<Function*> owners(image.sections()[section.index].bytes.size() / kInstructionSize);
  for (Function& function : section.functions) {
    for (uint64_t at = function.begin / kInstructionSize; at < function.end / kInstructionSize;
         ++at)
      owners[at] = &function;
  }
  return owners;
}

class ChainMaker {
 public:
  ChainMaker(const ElfImage& image, LocationPool& pool)
      : names_(image.bytes_of(".debug_str")), pool_(pool) {}

  std::vector<const Chain*> chains_of(const std::vector<LineState>& states,
                                      const std::vector<Function*>& owners) {
    std::vector<const Chain*> chains;
    chains.reserve(states.size());
    for (const LineState& state : states) {
      const uint64_t instruction = state.offset / kInstructionSize;
      const Function* owner = instruction < owners.size() ? owners[instruction] : nullptr;
      Frame frame{.file = state.file, .line = state.line};
      const Chain* caller = nullptr;
      if (owner != nullptr && !owner->has_bare_rows) {
        // The name register means nothing outside an inlined call.
        const bool inlined = state.caller != 0 || state.has_unknown_caller;
        frame.subprogram = inlined ? inlined_subprogram(state.name_offset) : owner->subprogram;
        if (state.caller != 0) caller = chains[state.caller - 1];
      }
      chains.push_back(pool_.chain(frame, caller));
    }
    return chains;
  }

 private:
  const Subprogram* inlined_subprogram(uint64_t name_offset) {
    const Subprogram*& known = inlined_[name_offset];
    if (known == nullptr) {
      const auto name = within(".debug_str", [&] { return string_at(names_, name_offset); });
      known = pool_.subprogram({source_name_of(name), std::string(name)});
    }
    return known;
  }

  std::string_view names_;
  LocationPool& pool_;
  std::unordered_map<uint64_t, const Subprogram*> inlined_;
};

/// Drops those that end before `offset`. Empty where the PTX says nothing.
EmbeddedPtx::Stretch stretch_at(std::span<const EmbeddedPtx::Stretch>& rest, uint64_t offset) {
  while (!rest.empty() && rest.front().end <= offset) rest = rest.subspan(1);
  return !rest.empty() && rest.front().begin <= offset ? rest.front() : EmbeddedPtx::Stretch();
}

class Cutter {
 public:
  Cutter(const ElfImage& image, const LineTable& lines, const EmbeddedPtx& ptx, LocationPool& pool)
      : image_(image), lines_(lines), map_(image, pool), ptx_(ptx) {
    blanks_.reserve(ptx.instructions().size());
    for (const ptx::Instruction& instruction : ptx.instructions()) {
      blanks_.push_back(
          {.op = *pool.word(instruction.mnemonic),
           .callee = instruction.callee.empty() ? nullptr : pool.word(instruction.callee),
           .is_generic = instruction.is_generic,
           .ptx_kind = instruction.kind});
    }
  }

  /// It changes nothing but the section's functions.
  void cut(const CodeSection& section) const {
    const std::string_view code = image_.sections()[section.index].bytes;
    const std::vector<Function*> owners = owners_of(image_, section);
    StateFinder rows(lines_, section.index);
    StateFinder mapped(map_.table(), section.index);
    std::span<const EmbeddedPtx::Stretch> stretches = ptx_.stretches(section.index);
    const LineState* previous_row = nullptr;
    for (size_t index = 0; index < owners.size(); ++index) {
      Function* const owner = owners[index];
      if (owner == nullptr) continue;
      const uint64_t offset = index * kInstructionSize;
      const SiteKind kind = instruction_kind(ByteCursor(code.substr(offset)).fixed<uint16_t>());
      const LineState* row = rows.at(offset);
      const bool starts_row = std::exchange(previous_row, row) != row && row != nullptr;
      const Chain* chain = row != nullptr ? section.chains[row - rows.states().data()] : nullptr;
      const LineState* listed = mapped.at(offset);
      const auto operation = listed != nullptr ? map_.operation_at(*listed, *owner) : std::nullopt;
      const EmbeddedPtx::Stretch ptx = stretch_at(stretches, offset);
      const uint32_t ptx_line = ptx.number != 0 || kind != SiteKind::kOther ? ptx.line : 0;

      if (!starts_row && kind == SiteKind::kOther && !owner->sites.empty()) {
        Site& last = owner->sites.back();
        if (last.kind == kind && last.end == offset && last.chain == chain &&
            last.mapped_operation == operation && last.ptx_line == ptx_line) {
          last.end += kInstructionSize;
          continue;
        }
      }
      if (starts_row) owner->mode = std::max(owner->mode, Mode::kLine);
      Site& site = owner->sites.emplace_back(blanks_[ptx.number]);
      site.chain = chain;
      site.kind = kind;
      site.has_unknown_caller = row != nullptr && row->has_unknown_caller;
      site.starts_row = starts_row;
      site.ptx_line = ptx_line;
      site.mapped_operation = operation;
      site.begin = offset;
      site.end = offset + kInstructionSize;
    }
    for (Function& function : section.functions) function.sites.shrink_to_fit();
  }

 private:
  const ElfImage& image_;
  const LineTable& lines_;
  OperationMap map_;
  const EmbeddedPtx& ptx_;
  /// What each of its instructions gives to a site.
  std::vector<Site> blanks_;
};

}  // namespace

std::vector<CodeSection> code_sections(const ElfImage& image, const LineTable& lines,
                                       Artifact& artifact) {
  ChainMaker maker(image, artifact.locations);
  std::vector<CodeSection> sections;
  const std::vector<FunctionSymbol>& symbols = image.functions();
  for (size_t first = 0, last = 0; first < symbols.size(); first = last) {
    while (last < symbols.size() && symbols[last].section == symbols[first].section) ++last;
    CodeSection section{symbols[first].section,
                        std::span(artifact.functions).subspan(first, last - first)};
    section.chains =
        maker.chains_of(StateFinder(lines, section.index).states(), owners_of(image, section));
    sections.push_back(std::move(section));
  }
  return sections;
}

void add_sites(const ElfImage& image, const LineTable& lines, const EmbeddedPtx& ptx,
               std::span<const CodeSection> sections, LocationPool& pool, size_t jobs) {
  const Cutter cutter(image, lines, ptx, pool);
  for_each_in_order(sections.size(), jobs, [&](size_t index) {
    cutter.cut(sections[index]);
    return Finish();
  });
}

}  // namespace plumbline::cubin
