#include "readers/cubin/line_table.h"

#include <set>

#include "readers/dwarf/address.h"
#include "readers/dwarf/line_machine.h"
#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

constexpr uint8_t kInlinedCall = 0x90;
constexpr uint8_t kSetFunctionName = 0x91;

class SequenceBuilder {
 public:
  SequenceBuilder(const dwarf::LineHeader& header, const std::vector<const SourcePath*>& files,
                  const SequenceTaker& take)
      : files_(files), take_(take) {
    if (header.extension.size() == sizeof name_base_)
      name_base_ = ByteCursor(header.extension).fixed<uint32_t>();
  }

  bool is_in_sequence() const { return !rows_.empty(); }

  void on_row(const dwarf::LineRegisters& registers) {
    add_state(registers.address, state_of(registers));
    rows_.push_back(static_cast<uint32_t>(sequence_.states.size() - 1));
  }

  /// Up to sm_89, ptxas writes no row when the file or context changes and the line does not. The
  /// new state holds all the same, but contexts do not count it.
  void on_advance(const dwarf::LineRegisters& registers) {
    if (sequence_.states.empty()) return;
    const LineState& last = sequence_.states.back();
    if (registers.line != last.line) return;
    const LineState state = state_of(registers);
    if (state.file != last.file || state.caller != last.caller ||
        (state.caller != 0 && state.name_offset != last.name_offset)) {
      add_state(registers.address, state);
    }
  }

  void on_sequence_end(const dwarf::LineRegisters& registers) {
    sequence_.end = offset_of(registers.address);
    if (section_ != 0) take_(section_, sequence_);
    sequence_.states.clear();
    rows_.clear();
    section_ = context_ = name_ = 0;
  }

  void on_vendor_opcode(uint8_t opcode, ByteCursor& operands) {
    if (opcode != kInlinedCall && opcode != kSetFunctionName)
      fail("unknown extended opcode {:#x}", opcode);
    if (opcode == kInlinedCall) context_ = operands.uleb();
    name_ = operands.uleb();
  }

 private:
  LineState state_of(const dwarf::LineRegisters& registers) const {
    if (registers.file >= files_.size() || files_[registers.file] == nullptr)
      fail("file {} does not exist", registers.file);
    LineState state{.offset = offset_of(registers.address),
                    .file = files_[registers.file],
                    .line = registers.line,
                    .name_offset = name_base_ + name_,
                    .has_unknown_caller = context_ > rows_.size()};
    if (context_ != 0 && !state.has_unknown_caller) {
      state.caller = rows_[context_ - 1] + 1;
      state.has_unknown_caller = sequence_.states[state.caller - 1].has_unknown_caller;
    }
    return state;
  }

  void add_state(uint64_t address, const LineState& state) {
    if (sequence_.states.empty()) section_ = section_of(address);
    if (section_ != section_of(address) ||
        (!sequence_.states.empty() && state.offset < sequence_.states.back().offset)) {
      fail("the addresses of a sequence do not rise within one section");
    }
    sequence_.states.emplace_back() = state;  // `push_back` would build it on the stack first.
  }

  const std::vector<const SourcePath*>& files_;
  const SequenceTaker& take_;
  /// Where the program's names start in `.debug_str`.
  uint32_t name_base_ = 0;
  /// NVIDIA's registers: the call site's row in this sequence, from 1, and the callee's name.
  uint64_t context_ = 0;
  uint64_t name_ = 0;
  LineSequence sequence_;
  uint64_t section_ = 0;
  /// The index of each row among the states.
  std::vector<uint32_t> rows_;
};

}  // namespace

LineTable::Files for_each_sequence(std::string_view bytes, const dwarf::PathSections& paths,
                                   LocationPool& pool, const SourcePath* file_zero,
                                   const SequenceTaker& take) {
  std::set<uint64_t> sections;
  const SequenceTaker take_once = [&](uint64_t section, const LineSequence& sequence) {
    if (!sections.insert(section).second) fail("section {} has two sequences", section);
    take(section, sequence);
  };
  LineTable::Files files;
  for (ByteCursor section(bytes); !section.at_end();) {
    std::vector<const SourcePath*>& numbered = files[section.offset()];
    const dwarf::LineProgram program = dwarf::read_line_program(section, paths);
    numbered.resize(program.header.first_file, file_zero);
    for (const dwarf::LineHeader::File& file : program.header.files)
      numbered.push_back(pool.escaped_path(file.directory, file.name));
    SequenceBuilder builder(program.header, numbered, take_once);
    dwarf::LineMachine(program, builder).run();
    if (builder.is_in_sequence()) fail("truncated: a sequence has no end");
  }
  return files;
}

LineTable read_line_table(std::string_view bytes, LocationPool& pool,
                          const dwarf::PathSections& paths) {
  LineTable table;
  table.files = for_each_sequence(bytes, paths, pool, nullptr,
                                  [&](uint64_t section, const LineSequence& sequence) {
                                    table.sequences.emplace(section, sequence);
                                  });
  return table;
}

StateFinder::StateFinder(const LineTable& table, uint64_t section) {
  static const LineSequence none;
  const auto found = table.sequences.find(section);
  sequence_ = found != table.sequences.end() ? &found->second : &none;
}

}  // namespace plumbline::cubin
