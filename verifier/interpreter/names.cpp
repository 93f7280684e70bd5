#include "interpreter/names.h"

#include <algorithm>
#include <array>

#include "interpreter/thread.h"
#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr uint64_t kStackAlignment = 16;

struct SpecialRegister {
  std::string_view name;
  uint64_t (*value)(const Thread&);
};

uint64_t lane_bit_of(const Thread& thread) {
  return uint64_t{1} << (thread.number() % kWarpSize);
}

template <size_t Axis>
constexpr std::array<SpecialRegister, 4> kRegistersOfAxis = {{
    {"%tid", [](const Thread& in) -> uint64_t { return in.index()[Axis]; }},
    {"%ntid", [](const Thread& in) -> uint64_t { return in.block().extents[Axis]; }},
    {"%ctaid", [](const Thread& in) -> uint64_t { return in.block().index[Axis]; }},
    {"%nctaid", [](const Thread& in) -> uint64_t { return in.block().grid[Axis]; }},
}};

/// The machine has one multiprocessor.
constexpr auto kScalarRegisters = std::to_array<SpecialRegister>({
    {"%laneid", [](const Thread& in) -> uint64_t { return in.number() % kWarpSize; }},
    {"%warpid", [](const Thread& in) -> uint64_t { return in.number() / kWarpSize; }},
    {"%lanemask_eq", lane_bit_of},
    {"%lanemask_lt", [](const Thread& in) { return lane_bit_of(in) - 1; }},
    {"%lanemask_le", [](const Thread& in) { return 2 * lane_bit_of(in) - 1; }},
    {"%lanemask_ge", [](const Thread& in) { return -lane_bit_of(in); }},
    {"%lanemask_gt", [](const Thread& in) { return -(2 * lane_bit_of(in)); }},
    {"%dynamic_smem_size", [](const Thread& in) { return in.block().program.dynamic_shared(); }},
    {"%smid", [](const Thread& /*in*/) { return uint64_t{0}; }},
    {"%nsmid", [](const Thread& /*in*/) { return uint64_t{1}; }},
});

const SpecialRegister* special_register_named(std::string_view name) {
  std::span<const SpecialRegister> table = kScalarRegisters;
  if (name.ends_with(".x")) table = kRegistersOfAxis<0>;
  if (name.ends_with(".y")) table = kRegistersOfAxis<1>;
  if (name.ends_with(".z")) table = kRegistersOfAxis<2>;
  if (table.data() != kScalarRegisters.data()) name.remove_suffix(2);
  const auto found = std::ranges::find(table, name, &SpecialRegister::name);
  return found != table.end() ? &*found : nullptr;
}

/// Gives its offset. A size past the limit is kept just past it, and refused when the function is
/// entered.
uint64_t append_to(uint64_t& end, const ptx::Declaration& declaration) {
  const uint64_t offset = aligned_up(end, alignment_of(declaration));
  end = offset + std::min(declaration.size(), kStackLimit + 1);
  return offset;
}

}  // namespace

bool is_static(const ptx::Declaration& declaration) {
  return declaration.space == ptx::Space::kGlobal || declaration.space == ptx::Space::kConst ||
         declaration.space == ptx::Space::kShared;
}

Names::Names(Program& program, Routine& routine)
    : program_(program), routine_(routine), function_(*routine.function) {
  for (const auto* list : {&function_.parameters, &function_.results, &function_.declarations}) {
    for (const ptx::Declaration& one : *list) declarations_.emplace(Key(one.block, one.name), &one);
  }
  for (const ptx::Label& label : function_.labels)
    labels_.emplace(Key(label.block, label.name), &label);
  lay_out();
  const auto port_of = [&](const ptx::Declaration& one) {
    return Port{slot_of(one, one.name), one.size(), one.space != ptx::Space::kReg};
  };
  for (const ptx::Declaration& one : function_.parameters)
    routine_.parameters.push_back(port_of(one));
  for (const ptx::Declaration& one : function_.results) routine_.results.push_back(port_of(one));
}

void Names::lay_out() {
  const std::vector<uint64_t> offsets = parameter_offsets(function_);
  for (size_t index = 0; index < function_.parameters.size(); ++index)
    offsets_[&function_.parameters[index]] = offsets[index];
  uint64_t parameters = function_.is_entry ? 0 : offsets.back();
  uint64_t depot = 0;
  for (const auto* list : {&function_.results, &function_.declarations}) {
    for (const ptx::Declaration& one : *list) {
      if (one.space == ptx::Space::kParam) offsets_[&one] = append_to(parameters, one);
      if (one.space == ptx::Space::kLocal)
        routine_.locals[one.name] = offsets_[&one] = append_to(depot, one);
    }
  }
  routine_.parameter_bytes = aligned_up(parameters, kStackAlignment);
  const auto placed = program_.layout().frames.find(function_.symbol);
  FrameShape& shape = routine_.shape;
  if (placed != program_.layout().frames.end()) shape = placed->second;
  if (shape.depot < depot) shape.depot = aligned_up(depot, kStackAlignment);
  shape.size = std::max(shape.size, shape.depot);
}

const ptx::Declaration* Names::declaration_of(std::string_view name, uint32_t block) const {
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  const uint64_t number = number_in<uint64_t>(name.substr(digits)).value_or(UINT64_MAX);
  for (;; block = function_.blocks[block].parent) {
    for (const std::string_view key : {name, name.substr(0, digits)}) {
      for (auto [one, end] = declarations_.equal_range({block, key}); one != end; ++one) {
        const std::optional<uint32_t> count = one->second->count;
        if (count ? key != name && number < *count : key == name) return one->second;
      }
    }
    if (block == 0) return nullptr;
  }
}

bool Names::is_declared(std::string_view name, uint32_t block) const {
  return declaration_of(name, block) != nullptr;
}

Slot Names::add_slot(Cell initial) {
  routine_.cells.push_back(initial);
  return static_cast<Slot>(routine_.cells.size() - 1);
}

Slot Names::add_frame_value(uint64_t (*base)(const Thread&), uint64_t offset) {
  return routine_.frame_values.emplace_back(FrameValue{add_slot({}), base, offset}).slot;
}

Slot Names::constant(uint64_t value) {
  const auto [known, is_new] = constants_.try_emplace(value);
  if (is_new) known->second = add_slot({value, 0});
  return known->second;
}

Slot Names::slot_of(const ptx::Declaration& declaration, std::string_view name) {
  if (is_static(declaration))
    return constant(program_.address_of({routine_.module, nullptr, &declaration}));
  const auto [known, is_new] = slots_.try_emplace({&declaration, name});
  Slot& slot = known->second;
  if (!is_new) return slot;
  if (declaration.space == ptx::Space::kReg) {
    slot = add_slot({});
    if (declaration.block == 0 || !routine_.registers.contains(name))
      routine_.registers[name] = slot;
    return slot;
  }
  uint64_t (*base)(const Thread&) = [](const Thread& in) {
    return in.frames().back().own_parameters;
  };
  if (declaration.space == ptx::Space::kLocal) {
    base = [](const Thread& in) { return in.frames().back().depot(); };
  } else if (std::ranges::any_of(function_.parameters, [&](const ptx::Declaration& one) {
               return &one == &declaration;
             })) {
    base = [](const Thread& in) { return in.frames().back().parameters; };
  }
  return slot = add_frame_value(base, offsets_[&declaration]);
}

Names::Meaning Names::find(std::string_view text, uint32_t block, Type type) {
  if (const ptx::Declaration* declaration = declaration_of(text, block)) {
    if (declaration->space == ptx::Space::kReg &&
        (declaration->size() > 8 || declaration->lanes != 1))
      fail("the register {} is a vector, or has more than 64 bits", text);
    return {slot_of(*declaration, text), declaration};
  }
  if (const SpecialRegister* special = special_register_named(text)) {
    const auto [known, is_new] = slots_.try_emplace({nullptr, text});
    if (is_new) known->second = add_frame_value(special->value, 0);
    return {known->second};
  }
  const Program::Symbol* symbol = program_.find(routine_.module, text);
  return {constant(program_.evaluate(*routine_.module, text, type)),
          symbol != nullptr ? symbol->variable : nullptr};
}

const ptx::Label& Names::label(std::string_view name, uint32_t block) const {
  for (;; block = function_.blocks[block].parent) {
    if (const auto found = labels_.find({block, name}); found != labels_.end())
      return *found->second;
    if (block == 0) fail("there is no label {}", abbreviate(name, 200));
  }
}

Port Names::port(std::string_view text, uint32_t block) {
  const auto [slot, declaration] = find(text, block, kU64);
  const bool is_in_memory = declaration != nullptr && declaration->space == ptx::Space::kParam;
  return {slot, is_in_memory ? declaration->size() : 0, is_in_memory};
}

}  // namespace plumbline::interpreter
