#include "step/cubin_file.h"

#include <algorithm>
#include <cstring>

#include "readers/cubin/call_frames.h"

namespace plumbline::step {
namespace {

/// The classes of places in the register map.
constexpr uint32_t kInPredicate = 2;
constexpr uint32_t kInHalfRegister = 4;
constexpr uint32_t kInRegister = 5;
constexpr uint32_t kInSpill = 7;
constexpr size_t kStackPointer = 1;
/// Below the last frame, so that a debugger finds memory where there is no frame at all.
constexpr uint64_t kSpareStack = 256;

void store_local(GpuState& state, uint64_t address, uint32_t word) {
  const uint64_t offset = address - state.local_base;
  if (offset < state.local.size() && state.local.size() - offset >= sizeof word)
    std::memcpy(&state.local[offset], &word, sizeof word);
}

void put_word(GpuState& state, uint32_t place, uint32_t word) {
  const uint32_t number = place & 0xffffffU;
  switch (place >> 24U) {
    case kInPredicate:
      state.predicates.at(number % state.predicates.size()) = word & 1U;
      break;
    case kInHalfRegister:
      std::memcpy(reinterpret_cast<char*>(state.registers.data()) +
                      number * size_t{2} % sizeof state.registers,
                  &word, 2);
      break;
    case kInRegister:
      state.registers.at(number % state.registers.size()) = word;
      break;
    case kInSpill:
      store_local(state, state.registers.at(number >> 16U) + (number & 0xffffU), word);
      break;
    default:
      break;
  }
}

void add_memory(const interpreter::Memory& memory, uint64_t parameters, GpuState& state) {
  for (const interpreter::Region& region : memory.globals()) {
    if (region.base == parameters) state.parameters = region.bytes;
    if (!region.bytes.empty()) state.globals.push_back({region.base, region.bytes});
  }
  for (const auto& [address, region] : memory.shared()) {
    if (address > kMebibyte * 16) fail("a shared variable lies outside shared memory");
    state.shared.resize(address);
    state.shared += region.bytes;
  }
}

}  // namespace

CubinFile::CubinFile(const Artifact& cubin)
    : cubin_(cubin), file_(cubin.path, kBinaryFileLimit), image_(file_.bytes()), storage_(image_) {
  if (image_.functions().size() != cubin.functions.size())
    fail("{}: it has changed while it was read", cubin.path);
}

const cubin::FunctionSymbol& CubinFile::symbol_of(const Function& function) const {
  return image_.functions()[&function - cubin_.functions.data()];
}

GpuState::Address CubinFile::address_in_code(const Function& function, uint64_t place) const {
  return {address_in(symbol_of(function).section, function.begin), place - function.begin};
}

interpreter::Layout CubinFile::layout() const {
  interpreter::Layout layout;
  for (const Function& function : cubin_.functions) {
    interpreter::FrameShape& shape = layout.frames[function.symbol];
    shape.size = storage_.frame_size(symbol_of(function)).value_or(0);
    for (const Variable& variable : function.debug.variables) {
      for (const Location& location : variable.locations) {
        if (location.storage.kind == Storage::Kind::kFrame && location.storage.is_declared)
          shape.depot = location.storage.capacity.value_or(0);
      }
    }
  }
  for (const cubin::DataSymbol& symbol : image_.data()) {
    const uint64_t home = section_of(symbol.address);
    if (home < image_.sections().size() && image_.sections()[home].name.starts_with(".nv.shared"))
      layout.shared.emplace(symbol.name, offset_of(symbol.address));
  }
  return layout;
}

void CubinFile::add_frame(const interpreter::CallFrame& frame, const Function& function,
                          uint64_t place, GpuState& state) const {
  const GpuState::Address address = address_in_code(function, place);
  const cubin::FrameRules rules = cubin::frame_rules_at(image_, address.function, address.offset);
  for (const auto& [saved, below] : rules.saved) {
    if (saved >> 24U == kInRegister)
      store_local(state, frame.base - below, state.registers.at(saved & 0xffU));
  }
  state.registers[kStackPointer] = static_cast<uint32_t>(frame.stack_pointer());
  put_word(state, static_cast<uint32_t>(rules.base_place),
           static_cast<uint32_t>(frame.base - rules.base_offset));
  // A range may start at the instruction that writes its register, where the old content still is.
  for (const bool is_older : {false, true}) {
    for (const RegisterPlace& entry : function.debug.register_map) {
      if (place < entry.range.begin || place >= entry.range.end ||
          (entry.range.begin < place) != is_older)
        continue;
      const auto slot = frame.routine->registers.find(name_of_register(entry.key));
      if (slot == frame.routine->registers.end() || entry.word > 1) continue;
      const interpreter::Cell cell = frame.cells[slot->second];
      if (cell.unwritten != UINT64_MAX)
        put_word(state, entry.place, static_cast<uint32_t>(cell.bits >> (32U * entry.word)));
    }
  }
}

GpuState CubinFile::state_at(const Function& kernel, uint64_t address) const {
  GpuState state{.arch = cubin_.arch,
                 .cubin = file_.bytes(),
                 .loaded_cubin = image_.loaded_file(),
                 .stack = {address_in_code(kernel, address)},
                 .parameters_offset = storage_.parameters_offset(kernel.symbol)};
  const uint64_t size =
      std::min(storage_.frame_size(symbol_of(kernel)).value_or(0), interpreter::kStackLimit);
  state.registers[kStackPointer] = static_cast<uint32_t>(interpreter::kStackTop - size);
  return state;
}

GpuState CubinFile::state_of(interpreter::Thread& thread, Debuggee& debuggee,
                             std::optional<uint64_t> address) const {
  interpreter::BlockContext& block = thread.block();
  interpreter::Program& program = block.program;
  const auto place_symbol = [&](std::string_view section, std::string_view name,
                                uint64_t offset) -> std::optional<uint64_t> {
    if (section.starts_with(".nv.shared")) return offset;
    const bool is_data = section.starts_with(".nv.global") || section.starts_with(".nv.constant");
    const auto* symbol =
        is_data ? program.find_anywhere(thread.frame().routine->module, name) : nullptr;
    return symbol != nullptr ? std::optional(program.address_of(*symbol)) : std::nullopt;
  };
  GpuState state{.arch = cubin_.arch,
                 .cubin = file_.bytes(),
                 .loaded_cubin = cubin::ElfImage(file_.bytes(), place_symbol).loaded_file(),
                 .grid = block.grid,
                 .block = block.extents,
                 .block_index = block.index,
                 .thread_index = thread.index(),
                 .thread_number = thread.number(),
                 .parameters_offset = storage_.parameters_offset(debuggee.kernel().symbol),
                 .local_base = thread.stack().base - kSpareStack,
                 .local = std::string(kSpareStack, '\0') + thread.stack().bytes};
  add_memory(program.memory(), program.kernel_parameters, state);
  for (const interpreter::CallFrame& frame : thread.frames()) {
    const DebuggedFunction& function = debuggee.function(*frame.routine);
    if (function.cubin == nullptr)
      fail("{}: it has no function {}", cubin_.path, function.ptx->symbol);
    const bool is_innermost = &frame == &thread.frames().back();
    const uint64_t place = is_innermost && address ? *address : function.address_of(frame.at);
    add_frame(frame, *function.cubin, place, state);
    state.stack.insert(
        state.stack.begin(),
        address_in_code(*function.cubin, place + (is_innermost ? 0 : kInstructionSize)));
  }
  return state;
}

}  // namespace plumbline::step
