#include "readers/cubin/line_program.h"

#include <utility>

#include "readers/cubin/elf_image.h"
#include "support/byte_cursor.h"
#include "support/error.h"

namespace plumbline::cubin {
namespace {

// DWARF 2, section 6.2.5, and NVIDIA's two extended opcodes.
enum StandardOpcode : uint8_t {
  kExtended = 0,
  kCopy = 1,
  kAdvancePc = 2,
  kAdvanceLine = 3,
  kSetFile = 4,
  kConstAddPc = 8,
  kFixedAdvancePc = 9,
};
enum ExtendedOpcode : uint8_t {
  kEndSequence = 1,
  kSetAddress = 2,
  kInlinedCall = 0x90,
  kSetFunctionName = 0x91,
};

struct Header {
  uint8_t address_step = 0;
  int8_t line_base = 0;
  uint8_t line_range = 0;
  uint8_t opcode_base = 0;
  std::string_view operand_counts;
  std::vector<const SourcePath*> files;
  uint32_t name_base = 0;
};

Header read_header(ByteCursor& program, LocationPool& pool) {
  const auto version = program.fixed<uint16_t>();
  if (version < 2 || version > 3) fail("line program version {} is not supported", version);
  ByteCursor in(program.take(program.fixed<uint32_t>()));
  Header header{.address_step = in.byte()};
  in.byte();  // default_is_stmt
  header.line_base = in.fixed<int8_t>();
  header.line_range = in.byte();
  header.opcode_base = in.byte();
  if (header.line_range == 0 || header.opcode_base == 0) fail("the header is damaged");
  header.operand_counts = in.take(header.opcode_base - 1);

  std::vector<std::string_view> directories = {""};
  for (auto name = in.c_string(); !name.empty(); name = in.c_string()) directories.push_back(name);
  for (auto name = in.c_string(); !name.empty(); name = in.c_string()) {
    const uint64_t directory = in.uleb();
    if (directory >= directories.size()) fail("directory {} does not exist", directory);
    header.files.push_back(pool.escaped_path(directories[directory], name));
    in.uleb();  // time
    in.uleb();  // size
  }
  if (in.remaining() == sizeof(uint32_t)) header.name_base = in.fixed<uint32_t>();
  return header;
}

class LineMachine {
 public:
  LineMachine(const Header& header, const SourcePath* file_zero, const SequenceTaker& take)
      : header_(header), file_zero_(file_zero), take_(take) {}

  void run(ByteCursor& in) {
    while (!in.at_end()) {
      const uint8_t opcode = in.byte();
      if (opcode >= header_.opcode_base) {
        const int special = opcode - header_.opcode_base;
        advance(special / header_.line_range);
        registers_.line += header_.line_base + special % header_.line_range;
        add_row();
      } else if (opcode == kExtended) {
        ByteCursor operands(in.take(in.uleb()));
        run_extended(operands);
      } else {
        run_standard(opcode, in);
      }
    }
    if (!rows_.empty()) fail("truncated: a sequence has no end");
  }

 private:
  struct Registers {
    uint64_t address = 0;
    uint64_t file = 1;
    uint32_t line = 1;
    /// The call site's row in this sequence, from 1; 0 if not inlined.
    uint64_t context = 0;
    uint64_t name = 0;
  };

  void advance(uint64_t steps) { registers_.address += steps * header_.address_step; }

  void run_standard(uint8_t opcode, ByteCursor& in) {
    switch (opcode) {
      case kCopy:
        return add_row();
      case kAdvancePc:
        advance(in.uleb());
        return add_rowless_change();
      case kAdvanceLine:
        registers_.line += static_cast<uint32_t>(in.sleb());
        return;
      case kSetFile:
        registers_.file = in.uleb();
        return;
      case kConstAddPc:
        return advance((255 - header_.opcode_base) / header_.line_range);
      case kFixedAdvancePc:
        registers_.address += in.fixed<uint16_t>();
        return;
      default:
        for (auto left = static_cast<uint8_t>(header_.operand_counts[opcode - 1]); left > 0;
             --left) {
          in.uleb();
        }
    }
  }

  void run_extended(ByteCursor& in) {
    switch (const uint8_t opcode = in.byte()) {
      case kEndSequence:
        return end_sequence();
      case kSetAddress:
        registers_.address = in.fixed<uint64_t>();
        return;
      case kInlinedCall:
        registers_.context = in.uleb();
        registers_.name = in.uleb();
        return;
      case kSetFunctionName:
        registers_.name = in.uleb();
        return;
      default:
        fail("unknown extended opcode {:#x}", opcode);
    }
  }

  LineState current_state() const {
    const bool has_file = registers_.file - 1 < header_.files.size();
    if (!has_file && (registers_.file != 0 || file_zero_ == nullptr))
      fail("file {} does not exist", registers_.file);
    LineState state{.offset = offset_of(registers_.address),
                    .file = has_file ? header_.files[registers_.file - 1] : file_zero_,
                    .line = registers_.line,
                    .name_offset = header_.name_base + registers_.name,
                    .has_unknown_caller = registers_.context > rows_.size()};
    if (registers_.context != 0 && !state.has_unknown_caller) {
      state.caller = rows_[registers_.context - 1] + 1;
      state.has_unknown_caller = sequence_.states[state.caller - 1].has_unknown_caller;
    }
    return state;
  }

  void add_state(const LineState& state) {
    if (sequence_.states.empty()) section_ = section_of(registers_.address);
    if (section_ != section_of(registers_.address) ||
        (!sequence_.states.empty() && state.offset < sequence_.states.back().offset)) {
      fail("the addresses of a sequence do not rise within one section");
    }
    sequence_.states.push_back(state);
  }

  void add_row() {
    add_state(current_state());
    rows_.push_back(static_cast<uint32_t>(sequence_.states.size() - 1));
  }

  /// Up to sm_89, ptxas writes no row when the file or context changes and the line does not. The
  /// new state holds all the same, but contexts do not count it.
  void add_rowless_change() {
    if (sequence_.states.empty()) return;
    const LineState& last = sequence_.states.back();
    if (registers_.line != last.line) return;
    const LineState state = current_state();
    if (state.file != last.file || state.caller != last.caller ||
        (state.caller != 0 && state.name_offset != last.name_offset)) {
      add_state(state);
    }
  }

  void end_sequence() {
    sequence_.end = offset_of(registers_.address);
    if (section_ != 0) take_(section_, sequence_);
    sequence_.states.clear();
    section_ = 0;
    rows_.clear();
    registers_ = {};
  }

  const Header& header_;
  const SourcePath* file_zero_;
  const SequenceTaker& take_;
  Registers registers_;
  LineSequence sequence_;
  uint64_t section_ = 0;
  /// The index of each row among the states.
  std::vector<uint32_t> rows_;
};

}  // namespace

LineTable::Files for_each_sequence(std::string_view bytes, LocationPool& pool,
                                   const SourcePath* file_zero, const SequenceTaker& take) {
  std::set<uint64_t> sections;
  const SequenceTaker take_once = [&](uint64_t section, const LineSequence& sequence) {
    if (!sections.insert(section).second) fail("section {} has two sequences", section);
    take(section, sequence);
  };
  LineTable::Files files;
  for (ByteCursor section(bytes); !section.at_end();) {
    const uint64_t offset = section.offset();
    ByteCursor program(section.take(section.fixed<uint32_t>()));
    Header header = read_header(program, pool);
    LineMachine(header, file_zero, take_once).run(program);
    files[offset] = std::move(header.files);
  }
  return files;
}

LineTable read_line_table(std::string_view bytes, LocationPool& pool) {
  LineTable table;
  table.files =
      for_each_sequence(bytes, pool, nullptr, [&](uint64_t section, const LineSequence& sequence) {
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
