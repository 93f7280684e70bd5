#include "readers/cubin/sites.h"

#include <algorithm>

#include "readers/cubin/effects.h"
#include "readers/source_name.h"
#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

void append(const Site& instruction, Function& function) {
  if (!function.sites.empty()) {
    Site& last = function.sites.back();
    if (!instruction.starts_row && last.end == instruction.begin &&
        last.chain == instruction.chain && last.mapped_operation == instruction.mapped_operation &&
        last.ptx_line == instruction.ptx_line && last.kind == SiteKind::kOther &&
        instruction.kind == SiteKind::kOther) {
      last.end = instruction.end;
      return;
    }
  }
  function.sites.push_back(instruction);
}

}  // namespace

SiteBuilder::SiteBuilder(const ElfImage& image, const LineTable& lines, LocationPool& pool)
    : image_(image),
      lines_(lines),
      pool_(pool),
      map_(image, pool),
      ptx_(image, pool),
      names_(image.bytes_of(".debug_str")) {}

const Subprogram* SiteBuilder::inlined_subprogram(uint64_t name_offset) {
  const Subprogram*& known = inlined_[name_offset];
  if (known == nullptr) {
    const auto name = within(".debug_str", [&] { return string_at(names_, name_offset); });
    known = pool_.subprogram({source_name_of(name), std::string(name)});
  }
  return known;
}

std::vector<const Chain*> SiteBuilder::chains_of(const std::vector<LineState>& states,
                                                 const Owners& owners) {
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

void SiteBuilder::add_sites(uint64_t section, std::span<Function> functions) {
  ByteCursor code(image_.sections()[section].bytes);
  Owners owners(code.remaining() / kInstructionSize);
  for (Function& function : functions) {
    for (uint64_t at = function.begin / kInstructionSize; at < function.end / kInstructionSize;
         ++at) {
      owners[at] = &function;
    }
  }
  StateFinder rows(lines_, section);
  StateFinder mapped(map_.table(), section);
  StateFinder ptx_lines(ptx_.table(), section);
  const std::vector<const Chain*> chains = chains_of(rows.states(), owners);
  const LineState* previous_row = nullptr;
  for (Function* owner : owners) {
    const uint64_t offset = code.offset();
    const auto first_bytes = ByteCursor(code.take(kInstructionSize)).fixed<uint16_t>();
    if (owner == nullptr) continue;
    const LineState* row = rows.at(offset);
    const bool starts_row = row != nullptr && row != previous_row;
    previous_row = row;
    if (starts_row) owner->mode = std::max(owner->mode, Mode::kLine);
    Site instruction{.chain = row != nullptr ? chains[row - rows.states().data()] : nullptr,
                     .kind = instruction_kind(first_bytes),
                     .has_unknown_caller = row != nullptr && row->has_unknown_caller,
                     .starts_row = starts_row,
                     .mapped_operation = map_.operation_at(mapped.at(offset), *owner),
                     .begin = offset,
                     .end = offset + kInstructionSize};
    ptx_.describe(ptx_lines.at(offset), instruction);
    append(instruction, *owner);
  }
  for (Function& function : functions) function.sites.shrink_to_fit();
}

}  // namespace plumbline::cubin
