#include "interpreter/thread.h"

#include <algorithm>
#include <bit>

#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr size_t kCallDepthLimit = 4096;

uint64_t bytes_of_frame(const Routine& routine) {
  return routine.cells.size() * sizeof(Cell) + routine.parameter_bytes + routine.shape.size;
}

}  // namespace

Thread::Thread(BlockContext& block, uint32_t number, const Routine& kernel)
    : block_(block), number_(number) {
  enter(kernel);
}

Thread::~Thread() {
  block_.program.memory().release(claimed_);
}

Extents Thread::index() const {
  const auto [width, height, depth] = block_.extents;
  return {number_ % width, number_ / width % height, number_ / width / height};
}

void Thread::grow_stack(uint64_t lowest) {
  if (lowest >= stack_.base) return;
  const uint64_t added = std::bit_ceil(kStackTop - lowest) - stack_.bytes.size();
  stack_.bytes.insert(0, added, '\0');
  stack_.unwritten.insert(0, added, '\xff');
  stack_.base -= added;
}

void Thread::enter(const Routine& routine) {
  const uint64_t base = frames_.empty() ? kStackTop : frames_.back().stack_pointer();
  if (routine.shape.size > kStackLimit - (kStackTop - base) ||
      routine.parameter_bytes > kStackLimit - parameters_.bytes.size())
    fail("the stack grows past the limit of {} KiB", kStackLimit / 1024);
  if (frames_.size() == kCallDepthLimit) fail("calls nest past the limit of {}", kCallDepthLimit);
  block_.program.memory().claim(bytes_of_frame(routine));
  claimed_ += bytes_of_frame(routine);
  const uint64_t parameters = kParameterBase + parameters_.bytes.size();
  frames_.push_back(
      {.routine = &routine,
       .cells = routine.cells,
       .base = base,
       .parameters = routine.function->is_entry ? block_.program.kernel_parameters : parameters,
       .own_parameters = parameters});
  parameters_.resize(parameters_.bytes.size() + routine.parameter_bytes);
  grow_stack(frame().stack_pointer());
  stack_.forget(frame().stack_pointer(), routine.shape.size);
  cells_ = frame().cells.data();
  for (const FrameValue& value : routine.frame_values)
    cells_[value.slot] = {value.base(*this) + value.offset, 0};
}

void Thread::leave() {
  const uint64_t bytes = bytes_of_frame(*frame().routine);
  block_.program.memory().release(bytes);
  claimed_ -= bytes;
  parameters_.resize(frame().own_parameters - kParameterBase);
  frames_.pop_back();
  cells_ = frame().cells.data();
}

Thread::Place Thread::nearest(ptx::Space space, uint64_t address) {
  Memory& memory = block_.program.memory();
  if (space == ptx::Space::kGeneric && address - kSharedWindow < kWindowSize)
    return nearest(ptx::Space::kShared, address - kSharedWindow);
  if (space == ptx::Space::kGeneric && address - kLocalWindow < kWindowSize)
    return nearest(ptx::Space::kLocal, address - kLocalWindow);
  if (space == ptx::Space::kShared) return {memory.shared_at(address), address};
  if (space == ptx::Space::kLocal || (space == ptx::Space::kParam && address < kWindowSize))
    return {address < kStackTop - 2 * kStackLimit ? &parameters_ : &stack_, address};
  return {memory.global_at(address), address};
}

Thread::Place Thread::locate(ptx::Space space, uint64_t address, uint64_t size) {
  const Place place = nearest(space, address);
  const bool is_inside = place.region != nullptr && place.region->holds(place.address, size) &&
                         (place.region != &stack_ || place.address >= frame().stack_pointer());
  return is_inside ? place : Place();
}

Thread::Place Thread::access(ptx::Space space, uint64_t address, uint64_t size, bool writes) {
  const Place place = locate(space, address, size);
  if (place.region != nullptr && (address & (size - 1)) == 0 &&
      !(writes && place.region->is_constant))
    return place;
  const std::string what =
      fmt::format("a {} of {}", writes ? "write" : "read", counted(size, "byte"));
  if (place.region != nullptr) {
    fail("{} in {} {}", what, abbreviate(place.region->name, 200),
         address % size != 0 ? "is misaligned" : "is to constant memory");
  }
  const auto [region, own] = nearest(space, address);
  if (region == nullptr || region == &stack_ || region == &parameters_)
    fail("{} at {:#x} is out of bounds", what, address);
  fail("{} is out of bounds: it is at byte {} of {}, which has {}", what,
       static_cast<int64_t>(own - region->base), abbreviate(region->name, 200),
       region->bytes.size());
}

std::vector<Cell> Thread::read(const Port& port) {
  if (!port.is_in_memory) return {cells_[port.slot]};
  const auto [region, address] = locate(ptx::Space::kParam, cells_[port.slot].bits, port.size);
  if (region == nullptr) fail("a parameter is out of bounds");
  std::vector<Cell> cells;
  for (uint64_t done = 0; done < port.size; done += 8)
    cells.push_back(region->load(address + done, std::min<uint64_t>(8, port.size - done)));
  return cells;
}

void Thread::write(const Port& port, std::span<const Cell> cells) {
  if (cells.size() != (port.is_in_memory ? (port.size + 7) / 8 : 1))
    fail("an argument or a result has another size than its function declares");
  if (!port.is_in_memory) {
    cells_[port.slot] = cells.front();
    return;
  }
  const auto [region, address] = locate(ptx::Space::kParam, cells_[port.slot].bits, port.size);
  if (region == nullptr) fail("a parameter is out of bounds");
  for (uint64_t done = 0; done < port.size; done += 8)
    region->store(address + done, std::min<uint64_t>(8, port.size - done), cells[done / 8]);
}

}  // namespace plumbline::interpreter
