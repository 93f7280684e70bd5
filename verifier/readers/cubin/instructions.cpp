#include "readers/cubin/instructions.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "readers/cubin/identity.h"
#include "readers/cubin/machine_code.h"
#include "readers/cubin/opcodes.h"
#include "readers/cubin/operation_map.h"
#include "support/flat_map.h"
#include "support/parallel.h"

namespace plumbline::cubin {
namespace {

/// Instructions in a row that belong to one function, by their offsets.
struct OwnedCode {
  Range range;
  Function* owner = nullptr;
};

/// By rising offset. Code in no function is left out.
std::vector<OwnedCode> owned_code_of(const CodeSection& section) {
  const auto whole = [](uint64_t offset) { return offset - offset % kInstructionSize; };
  std::vector<OwnedCode> owned;
  std::vector<Function*> open;
  uint64_t at = 0;
  const auto assign_up_to = [&](uint64_t limit) {
    while (at < limit && !open.empty()) {
      const uint64_t end = std::min(whole(open.back()->end), limit);
      if (at < end) owned.push_back({{std::exchange(at, end), end}, open.back()});
      if (end < limit) open.pop_back();
    }
    at = limit;
  };
  for (Function& function : section.functions) {
    assign_up_to(whole(function.begin));
    open.push_back(&function);
  }
  assign_up_to(UINT64_MAX);
  return owned;
}

class ChainMaker {
 public:
  ChainMaker(const InlinedNames& names, LocationPool& pool) : names_(names), pool_(pool) {}

  std::vector<const Chain*> chains_of(const std::vector<LineState>& states,
                                      std::span<const OwnedCode> owned) {
    std::vector<const Chain*> chains;
    chains.reserve(states.size());
    for (const LineState& state : states) {
      while (!owned.empty() && owned.front().range.end <= state.offset) owned = owned.subspan(1);
      const Function* owner = !owned.empty() && owned.front().range.begin <= state.offset
                                  ? owned.front().owner
                                  : nullptr;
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
    return inlined_.get(name_offset,
                        [&] { return pool_.subprogram(names_.subprogram_at(name_offset)); });
  }

  const InlinedNames& names_;
  LocationPool& pool_;
  FlatMap<uint64_t, const Subprogram*> inlined_;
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
  /// Among the function's own.
  uint32_t index = 0;
  InstructionKind kind = InstructionKind::kOther;
  Row row;
  bool starts_row = false;
  const OperationListing::Entry* entry = nullptr;
  uint32_t listed_line = 0;
  EmbeddedPtx::Stretch stretch;
};

void add_machine_instruction(const Facts& facts, Function& function, MachineCode& code) {
  const InstructionKind kind = facts.kind;
  const bool keeps_line = facts.stretch.summary != 0 || kind != InstructionKind::kOther;
  MachineCode::Run run{facts.index, keeps_line ? facts.stretch.line : 0, facts.stretch.summary};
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
  code.runs.emplace_back() = run;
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

/// The processor's own reading ahead stops at the end of each page.
constexpr uint64_t kReadAhead = 2048;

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
    std::vector<MachineCode> codes(section.functions.size(), {ptx_, section.index});
    for (MachineCode& code : codes) code.arch = arch_;
    const std::span<const EmbeddedPtx::Stretch> stretches = ptx_->stretches(section.index);
    Tables tables{section, StateFinder(lines_, section.index),
                  StateFinder(map_.table(), section.index), stretches, stretches};
    note_rows_before(section, tables.rows.states(), codes);
    for (const OwnedCode& owned : owned_code_of(section))
      cut(owned, tables, codes[owned.owner - section.functions.data()]);
    for (size_t index = 0; index < codes.size(); ++index)
      section.functions[index].complete(std::make_shared<MachineCode>(std::move(codes[index])));
  }

 private:
  /// How far each table of a section has been read.
  struct Tables {
    const CodeSection& section;
    StateFinder rows;
    StateFinder mapped;
    std::span<const EmbeddedPtx::Stretch> stretches;
    std::span<const EmbeddedPtx::Stretch> notable;
    const LineState* previous_row = nullptr;
  };

  void look_up(Tables& tables, Facts& facts) const {
    facts.stretch = stretch_at(tables.stretches, facts.offset);
    const LineState* row = tables.rows.at(facts.offset);
    facts.starts_row = std::exchange(tables.previous_row, row) != row && row != nullptr;
    if (row != nullptr) {
      facts.row = {.chain = tables.section.chains[row - tables.rows.states().data()],
                   .is_inherited = !facts.starts_row,
                   .has_unknown_caller = row->has_unknown_caller};
    }
    if (const LineState* listed = tables.mapped.at(facts.offset)) {
      facts.entry = map_.entry_at(*listed);
      facts.listed_line = listed->line;
    }
  }

  [[gnu::flatten]] void cut(const OwnedCode& owned, Tables& tables, MachineCode& code) const {
    const auto [begin, end] = owned.range;
    const char* bytes = image_.sections()[tables.section.index].bytes.data();
    Function& function = *owned.owner;
    auto index = static_cast<uint32_t>(code.opcodes.size());
    const size_t count = (end - begin) / kInstructionSize;
    code.opcodes.resize(index + count);
    if (index == 0) {
      const size_t likely_runs = std::min(count, tables.rows.states().size() * 2);
      function.instructions.reserve(likely_runs);
      function.debug.rows.reserve(likely_runs / 2);
    }
    // Up to there the tables say nothing new, so most instructions only lengthen the last run.
    uint64_t plain_until = 0;
    for (uint64_t offset = begin; offset < end; offset += kInstructionSize, ++index) {
      __builtin_prefetch(bytes + std::min(offset + kReadAhead, end));
      std::memcpy(&code.opcodes[index], bytes + offset, sizeof(uint16_t));
      const InstructionKind kind = instruction_kind(code.opcodes[index]);
      if (offset < plain_until && kind == InstructionKind::kOther) {
        function.instructions.back().end += kInstructionSize;
        continue;
      }
      Facts facts{.offset = offset, .index = index, .kind = kind};
      look_up(tables, facts);
      add_machine_instruction(facts, function, code);
      plain_until =
          kind == InstructionKind::kOther
              ? std::min({tables.rows.end_of_state(offset), tables.mapped.end_of_state(offset),
                          next_with_kind(tables.notable, offset)})
              : 0;
    }
  }

  const ElfImage& image_;
  const LineTable& lines_;
  OperationMap map_;
  const std::shared_ptr<const EmbeddedPtx>& ptx_;
  uint32_t arch_;
};

}  // namespace

std::vector<CodeSection> code_sections(const ElfImage& image, const LineTable& lines,
                                       const InlinedNames& names, Artifact& artifact) {
  ChainMaker maker(names, artifact.locations);
  std::vector<CodeSection> sections;
  const std::vector<FunctionSymbol>& symbols = image.functions();
  for (size_t first = 0, last = 0; first < symbols.size(); first = last) {
    while (last < symbols.size() && symbols[last].section == symbols[first].section) ++last;
    CodeSection section{symbols[first].section,
                        std::span(artifact.functions).subspan(first, last - first)};
    section.chains =
        maker.chains_of(StateFinder(lines, section.index).states(), owned_code_of(section));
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
