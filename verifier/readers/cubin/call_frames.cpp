#include "readers/cubin/call_frames.h"

#include <dwarf.h>

#include <algorithm>
#include <array>
#include <bit>
#include <map>

#include "support/byte_cursor.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::cubin {
namespace {

/// By opcode, up to DW_CFA_val_expression: a digit for so many bytes, `u` and `s` for a LEB128,
/// and `b` for a block with its length.
constexpr auto kFrameOperands = std::to_array<std::string_view>(
    {"",   "8", "1", "2", "4",  "uu", "u",  "u", "u",  "uu", "",  "",
     "uu", "u", "u", "b", "ub", "us", "us", "s", "uu", "us", "ub"});

/// The factors that ptxas gives in every CIE.
constexpr uint64_t kCodeFactor = 4;
constexpr uint64_t kDataFactor = 4;

struct FrameInstruction {
  uint8_t opcode = 0;
  std::array<uint64_t, 2> operands = {};
};

FrameInstruction take_frame_instruction(ByteCursor& in) {
  const uint8_t opcode = in.byte();
  // The top two bits make a short form, with its first operand in the rest.
  if (const uint8_t form = opcode & 0xc0U; form != 0)
    return {form, {opcode & 0x3fU, form == DW_CFA_offset ? in.uleb() : 0}};
  if (opcode >= kFrameOperands.size()) fail("the instruction {:#x} is not known", opcode);
  FrameInstruction instruction{opcode};
  uint64_t* operand = instruction.operands.data();
  for (const char form : kFrameOperands.at(opcode)) {
    if (form == 'u' || form == 's') {
      *operand = form == 'u' ? in.uleb() : static_cast<uint64_t>(in.sleb());
    } else {
      in.take(form == 'b' ? in.uleb() : form - '0')
          .copy(reinterpret_cast<char*>(operand), sizeof *operand);
    }
    ++operand;
  }
  return instruction;
}

/// Gives how far it advances in the code.
uint64_t apply_to(FrameRules& rules, const FrameInstruction& instruction) {
  const auto [first, second] = instruction.operands;
  switch (instruction.opcode) {
    case DW_CFA_advance_loc:
    case DW_CFA_advance_loc1:
    case DW_CFA_advance_loc2:
    case DW_CFA_advance_loc4:
      return first * kCodeFactor;
    case DW_CFA_def_cfa:
      rules.base_offset = second;
      [[fallthrough]];
    case DW_CFA_def_cfa_register:
      rules.base_place = first;
      break;
    case DW_CFA_def_cfa_offset:
      rules.base_offset = first;
      break;
    case DW_CFA_offset:
    case DW_CFA_offset_extended:
      rules.saved[first] = second * kDataFactor;
      break;
    case DW_CFA_restore:
    case DW_CFA_restore_extended:
    case DW_CFA_same_value:
      rules.saved.erase(first);
      break;
    default:
      break;
  }
  return 0;
}

/// The furthest that the instructions of an FDE put the frame's base from the stack pointer.
uint64_t largest_offset(ByteCursor in) {
  uint64_t largest = 0;
  while (!in.at_end()) {
    const auto [opcode, operands] = take_frame_instruction(in);
    if (opcode == DW_CFA_def_cfa || opcode == DW_CFA_def_cfa_offset)
      largest = std::max(largest, operands.at(opcode == DW_CFA_def_cfa ? 1 : 0));
  }
  return largest;
}

/// A function that aligns its frame to more than 8 bytes counts the most that this may take.
bool is_frame_of(uint64_t size, uint64_t offset) {
  const uint64_t alignment = size - offset + 8;
  return size >= offset && std::has_single_bit(alignment) &&
         (size == offset || offset % alignment == 0);
}

/// The instructions of each FDE, by the address where it starts.
std::map<uint64_t, ByteCursor> read_call_frames(std::string_view section) {
  std::map<uint64_t, ByteCursor> frames;
  for (ByteCursor in(section); !in.at_end();) {
    const auto length = in.fixed<uint32_t>();
    const bool is_wide = length == UINT32_MAX;
    ByteCursor entry(in.take(is_wide ? in.fixed<uint64_t>() : length));
    if (entry.at_end()) continue;
    const std::string_view id = entry.take(is_wide ? 8 : 4);
    if (id.find_first_not_of('\xff') == std::string_view::npos) continue;  // A CIE.
    const auto begin = entry.fixed<uint64_t>();
    entry.fixed<uint64_t>();
    frames.insert_or_assign(begin, entry);
  }
  return frames;
}

}  // namespace

FrameRules frame_rules_at(const ElfImage& image, uint64_t function, uint64_t offset) {
  std::map<uint64_t, ByteCursor> frames = read_call_frames(image.bytes_of(".debug_frame"));
  const auto found = frames.find(function);
  if (found == frames.end()) fail(".debug_frame does not describe a function of the stack");
  FrameRules rules;
  for (uint64_t reached = 0; reached <= offset && !found->second.at_end();)
    reached += apply_to(rules, take_frame_instruction(found->second));
  return rules;
}

void review_call_frames(const ElfImage& image, const StorageIndex& storage, Artifact& artifact) {
  const auto object = [&](std::string detail) {
    artifact.irregularities.push_back({Irregularity::Kind::kCallFrame, std::move(detail)});
  };
  std::map<uint64_t, uint64_t> offsets;
  try {
    for (const auto& [begin, instructions] : read_call_frames(image.bytes_of(".debug_frame")))
      offsets[begin] = largest_offset(instructions);
  } catch (const Error& error) {
    return object(fmt::format(".debug_frame cannot be read: {}", error.what()));
  }
  for (size_t index = 0; index < artifact.functions.size(); ++index) {
    if (artifact.functions[index].debug.mode != Mode::kFull) continue;
    const FunctionSymbol& symbol = image.functions()[index];
    const auto found = offsets.find(address_in(symbol.section, symbol.begin));
    const std::optional<uint64_t> size = storage.frame_size(symbol);
    if (found == offsets.end()) {
      object(fmt::format(".debug_frame does not describe {}", abbreviate(symbol.name, 200)));
    } else if (size && !is_frame_of(*size, found->second)) {
      object(fmt::format(".debug_frame gives {} a frame of {}, but it has {}",
                         abbreviate(symbol.name, 200), counted(found->second, "byte"), *size));
    }
  }
}

}  // namespace plumbline::cubin
