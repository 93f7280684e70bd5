#include "readers/cubin/instructions.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "readers/cubin/identity.h"
#include "readers/cubin/machine_code.h"
#include "readers/cubin/opcodes.h"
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
      if (owner != nullptr && !owner->debug.has_bare_rows) {
        // The name register means nothing outside an inlined call.
        const bool inlined = state.caller != 0 || state.has_unknown_caller;
        frame.subprogram =
            inlined ? inlined_subprogram(state.name_offset) : owner->debug.subprogram;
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

/// Where the first stretch begins that has a kind and ends after `offset`. Drops those before it.
uint64_t next_with_kind(std::span<const EmbeddedPtx::Stretch>& rest, uint64_t offset) {
  while (!rest.empty() && (rest.front().end <= offset || rest.front().summary == 0))
    rest = rest.subspan(1);
  return rest.empty() ? UINT64_MAX : rest.front().begin;
}

/// What the tables say of one machine instruction.
struct Facts {
  uint64_t offset = 0;
  uint16_t first_bytes = 0;
  Row row;
  bool starts_row = false;
  const OperationListing::Entry* entry = nullptr;
  uint32_t listed_line = 0;
  EmbeddedPtx::Stretch stretch;
};

void add_machine_instruction(const Facts& facts, Function& function, MachineCode& code) {
  const InstructionKind kind = instruction_kind(facts.first_bytes);
  const bool keeps_line = facts.stretch.summary != 0 || kind != InstructionKind::kOther;
  MachineCode::Run run{static_cast<uint32_t>(code.opcodes.size()),
                       keeps_line ? facts.stretch.line : 0, facts.stretch.summary};
  code.opcodes.push_back(facts.first_bytes);
  if (facts.entry != nullptr) {
    if (code.operations.empty()) code.operations = facts.entry->names;
    run.operation = facts.entry->index_of(facts.listed_line);
    if (run.operation >= code.operations.size()) run.operation.reset();
  }
  Instruction* last = function.instructions.empty() ? nullptr : &function.instructions.back();
  const bool keeps_row = !facts.starts_row && last != nullptr && last->chain == facts.row.chain;
  if (keeps_row && kind == InstructionKind::kOther && last->kind == kind &&
      last->end == facts.offset && code.runs.back().operation == run.operation &&
      code.runs.back().ptx_line == run.ptx_line) {
    last->end += kInstructionSize;
    return;
  }
  if (facts.starts_row) function.debug.mode = std::max(function.debug.mode, Mode::kLine);
  code.runs.push_back(run);
  function.add({.kind = kind,
                .op = code.embedded_ptx().summary(run.summary).mnemonic,
                .begin = facts.offset,
                .end = facts.offset + kInstructionSize},
               keeps_row ? std::nullopt : std::optional(facts.row));
}

void note_rows_before(const CodeSection& section, const std::vector<LineState>& states,
                      std::span<MachineCode> codes) {
  const auto first_from = [&](uint64_t offset) -> size_t {
    return std::ranges::lower_bound(states, offset, {}, &LineState::offset) - states.begin();
  };
  size_t repeated = 0;
  for (size_t index = 0; index < codes.size(); ++index) {
    const uint64_t begin = section.functions[index].begin;
    const size_t first = first_from(begin);
    const size_t end = first_from(begin + 1);
    const std::span<const Chain* const> before = std::span(section.chains).first(first);
    codes[index].repeated_rows = repeated;
    std::ranges::copy(before.last(std::min(first, repeated + 1)),
                      std::back_inserter(codes[index].rows_before));
    if (end >= first + 2 && section.chains[end - 1] == section.chains[end - 2]) ++repeated;
  }
}

class Cutter {
 public:
  Cutter(const ElfImage& image, const LineTable& lines,
         const std::shared_ptr<const EmbeddedPtx>& ptx, LocationPool& pool)
      : image_(image),
        lines_(lines),
        map_(image, pool),
        ptx_(ptx),
        arch_(arch_number(architecture_of(image))) {}

  /// It changes nothing but the section's functions.
  void cut(const CodeSection& section) const {
    const std::string_view bytes = image_.sections()[section.index].bytes;
    const std::vector<Function*> owners = owners_of(image_, section);
    std::vector<MachineCode> codes(section.functions.size(), {ptx_, section.index});
    for (MachineCode& code : codes) code.arch = arch_;
    if (codes.size() == 1) codes.front().opcodes.reserve(owners.size());
    StateFinder rows(lines_, section.index);
    note_rows_before(section, rows.states(), codes);
    StateFinder mapped(map_.table(), section.index);
    std::span<const EmbeddedPtx::Stretch> stretches = ptx_->stretches(section.index);
    std::span<const EmbeddedPtx::Stretch> notable = stretches;
    const LineState* previous_row = nullptr;
    // Up to there the tables say nothing new, so most instructions only lengthen the last run.
    uint64_t plain_until = 0;
    for (size_t index = 0; index < owners.size(); ++index) {
      Function* const owner = owners[index];
      if (owner == nullptr) continue;
      const uint64_t offset = index * kInstructionSize;
      const auto first_bytes = ByteCursor(bytes.substr(offset)).fixed<uint16_t>();
      MachineCode& code = codes[owner - section.functions.data()];
      if (offset < plain_until && owner == owners[index - 1] &&
          instruction_kind(first_bytes) == InstructionKind::kOther) {
        code.opcodes.push_back(first_bytes);
        owner->instructions.back().end += kInstructionSize;
        continue;
      }
      Facts facts{
          .offset = offset, .first_bytes = first_bytes, .stretch = stretch_at(stretches, offset)};
      const LineState* row = rows.at(offset);
      facts.starts_row = std::exchange(previous_row, row) != row && row != nullptr;
      if (row != nullptr) {
        facts.row = {.chain = section.chains[row - rows.states().data()],
                     .is_inherited = !facts.starts_row,
                     .has_unknown_caller = row->has_unknown_caller};
      }
      if (const LineState* listed = mapped.at(offset)) {
        facts.entry = map_.entry_at(*listed);
        facts.listed_line = listed->line;
      }
      add_machine_instruction(facts, *owner, code);
      const bool is_plain = instruction_kind(first_bytes) == InstructionKind::kOther;
      plain_until = is_plain ? std::min({rows.end_of_state(offset), mapped.end_of_state(offset),
                                         next_with_kind(notable, offset)})
                             : 0;
    }
    for (size_t index = 0; index < codes.size(); ++index)
      section.functions[index].complete(std::make_shared<MachineCode>(std::move(codes[index])));
  }

 private:
  const ElfImage& image_;
  const LineTable& lines_;
  OperationMap map_;
  const std::shared_ptr<const EmbeddedPtx>& ptx_;
  uint32_t arch_;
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

void add_instructions(const ElfImage& image, const LineTable& lines,
                      const std::shared_ptr<const EmbeddedPtx>& ptx,
                      std::span<const CodeSection> sections, LocationPool& pool, size_t jobs) {
  const Cutter cutter(image, lines, ptx, pool);
  for_each_in_order(sections.size(), jobs, [&](size_t index) {
    cutter.cut(sections[index]);
    return Finish();
  });
}

}  // namespace plumbline::cubin
