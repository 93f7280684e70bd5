#include "step/values.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "model/availability.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

using interpreter::Cell;
using ptx::Space;
using TypeKind = DebugType::Kind;

/// The greatest depth of references, variants and bases inside each other, which damaged types may
/// have without end.
constexpr size_t kPathLimit = 64;
constexpr size_t kMembersSearched = 10'000;
/// numba describes the one as an array, and the other as a struct. Only its type inference knows
/// which a tuple is, so each takes the keys of both.
constexpr std::string_view kUniformTuple = "UniTuple(";
constexpr std::string_view kMixedTuple = "Tuple(";

Value absent(Value value, Presence presence, std::string obstacle) {
  value.presence = presence;
  value.obstacle = std::move(obstacle);
  return value;
}

/// Nothing for one that holds no data.
std::optional<Space> space_of_class(AddressClass address_class) {
  switch (address_class) {
    case AddressClass::kNone:
    case AddressClass::kGeneric:
    case AddressClass::kGlobal:
    case AddressClass::kConstant:
      return Space::kGeneric;
    case AddressClass::kLocal:
      return Space::kLocal;
    case AddressClass::kShared:
      return Space::kShared;
    case AddressClass::kParameter:
      return Space::kParam;
    default:
      return std::nullopt;
  }
}

void set_space(Value& value, AddressClass address_class) {
  const std::optional<Space> space = space_of_class(address_class);
  value.space = space.value_or(Space::kGeneric);
  if (!space)
    value = absent(value, Presence::kUnreadable,
                   fmt::format("memory has no address class \"{}\"", to_string(address_class)));
}

/// Whether the register map has each 32-bit word that the variable takes up.
bool has_every_word(const SourceFrame& frame, const Storage& storage, uint64_t size) {
  if (!capabilities(*frame.function).addresses) return true;
  std::array<bool, 2> has_word = {false, size <= 4 || storage.capacity < 8U};
  for (const RegisterPlace& one :
       std::ranges::equal_range(frame.function->debug.register_map, key_of_register(storage.name),
                                {}, &RegisterPlace::key)) {
    if (one.word < has_word.size() && one.range.begin <= frame.place && frame.place < one.range.end)
      has_word.at(one.word) = true;
  }
  return has_word[0] && has_word[1];
}

std::optional<interpreter::Type> float_format_of(const DebugType& type) {
  if (type.size == 2U)
    return type.name.find("bf") != std::string::npos ? interpreter::kBf16 : interpreter::kF16;
  if (type.size == 4U) return interpreter::kF32;
  return type.size == 8U ? std::optional(interpreter::kF64) : std::nullopt;
}

std::string float_text(long double value, interpreter::Type format) {
  if (std::isnan(value)) return "nan";
  return format.bits == 64 ? fmt::format("{}", static_cast<double>(value))
                           : fmt::format("{}", static_cast<float>(value));
}

bool has_sign(const DebugType& type) {
  if (type.kind != TypeKind::kEnum) return type.encoding && is_signed(*type.encoding);
  const DebugType* base = stripped(type.target);
  if (base != nullptr && base->encoding) return is_signed(*base->encoding);
  return std::ranges::any_of(type.enumerators, [](const Enumerator& one) { return one.value < 0; });
}

void interpret_integer(const DebugType& type, uint64_t width, Scalar& scalar) {
  using Kind = interpreter::Type::Kind;
  const interpreter::Type own = {has_sign(type) ? Kind::kSigned : Kind::kUnsigned,
                                 static_cast<uint8_t>(width)};
  const uint64_t bits = own.extend(scalar.bits);
  scalar.number = own.is_signed() ? static_cast<long double>(static_cast<int64_t>(bits))
                                  : static_cast<long double>(bits);
  scalar.text = own.is_signed() ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
  if (type.encoding == Encoding::kBoolean && bits <= 1) scalar.text = bits != 0 ? "true" : "false";
  const auto named = std::ranges::find_if(
      type.enumerators, [&](const Enumerator& one) { return own.extend(one.value) == bits; });
  if (named != type.enumerators.end()) scalar.text = named->name;
}

}  // namespace

bool is_transparent(const Member& member) {
  return member.name.empty() || member.role == Member::Role::kBase ||
         member.name.starts_with("__b_");
}

bool Value::is_scalar() const {
  return type != nullptr && type->kind != TypeKind::kArray && type->kind != TypeKind::kStruct &&
         type->kind != TypeKind::kUnion;
}

std::vector<const Variable*> FrameView::variables() const {
  std::map<std::string_view, const Variable*> innermost;
  for (const Variable& variable : frame_.function->debug.variables) {
    if (variable.call != frame_.call || variable.name.empty() ||
        !is_in_scope(*frame_.function, variable, frame_.place))
      continue;
    const Variable*& known = innermost[variable.name];
    // In one scope, a local hides a parameter.
    if (known == nullptr || known->scope < variable.scope ||
        (known->scope == variable.scope && known->argument != 0))
      known = &variable;
  }
  std::vector<const Variable*> visible;
  visible.reserve(innermost.size());
  for (const auto& [name, variable] : innermost) visible.push_back(variable);
  std::ranges::sort(visible);
  return visible;
}

Value FrameView::named(std::string_view name) const {
  for (const Variable* variable : variables()) {
    if (variable->name == name) return value_of(*variable);
  }
  if (frame_.function->debug.globals != nullptr) {
    for (const Variable& global : *frame_.function->debug.globals) {
      const bool is_visible = global.owner == nullptr || global.owner == frame_.position.subprogram;
      if (global.name == name && is_visible) return value_of(global);
    }
  }
  const std::vector<Variable>& all = frame_.function->debug.variables;
  const auto elsewhere = std::ranges::find(all, name, &Variable::name);
  return absent(
      {.variable = elsewhere != all.end() ? &*elsewhere : nullptr}, Presence::kNoSuchName,
      fmt::format(fmt::runtime(elsewhere != all.end() ? "the scope of \"{}\" does not reach here"
                                                      : "no variable is called \"{}\""),
                  name));
}

FrameView FrameView::assuming(const Variable& variable, const Location& location) const {
  FrameView view = *this;
  view.assumed_variable_ = &variable;
  view.assumed_location_ = &location;
  return view;
}

Value FrameView::value_of(const Variable& variable) const {
  if (&variable == assumed_variable_) return value_in(variable, *assumed_location_);
  for (const Location& location : variable.locations) {
    if (&location.storage == variable.storage_at(frame_.place)) return value_in(variable, location);
  }
  return absent({.variable = &variable}, Presence::kOptimisedOut, "it has no location there");
}

void FrameView::load_register(const Storage& storage, Value& value) const {
  const bool is_address = storage.kind == Storage::Kind::kIndirect;
  if (!storage.is_declared) {
    value = absent(value, Presence::kUnreadable, "the function has no such register");
    return;
  }
  if (!has_every_word(frame_, storage, is_address ? 8 : size_of(value.variable->type))) {
    value = absent(value, Presence::kOptimisedOut,
                   fmt::format("the machine code does not keep {} there", storage.name));
    return;
  }
  const auto& registers = frame_.machine->routine->registers;
  const auto slot = registers.find(storage.name);
  Cell cell = slot != registers.end() ? frame_.machine->cells[slot->second] : Cell();
  if (const uint64_t width = storage.capacity.value_or(8); width < 8)
    cell.unwritten |= UINT64_MAX << (8 * width);
  if (!is_address) {
    value.held = cell;
    return;
  }
  value.address = cell.bits + storage.offset;
  if (cell.unwritten != 0) value = absent(value, Presence::kUnwritten, "");
}

void FrameView::locate(const Storage& storage, Value& value) const {
  const interpreter::CallFrame& machine = *frame_.machine;
  value.address = storage.offset;
  if (storage.kind == Storage::Kind::kFrame) {
    const auto slot = machine.routine->locals.find(storage.name);
    value.address += machine.depot() + (slot != machine.routine->locals.end() ? slot->second : 0);
    value.space = Space::kLocal;
  } else if (storage.kind == Storage::Kind::kParameter) {
    value.address += machine.parameters;
    value.space = Space::kParam;
  } else if (storage.kind == Storage::Kind::kSymbol) {
    interpreter::Program& program = thread_.block().program;
    const auto* symbol = program.find_anywhere(machine.routine->module, storage.name);
    if (symbol != nullptr) value.address += program.address_of(*symbol);
    if (storage.space == AddressClass::kShared) value.space = Space::kShared;
  } else if (storage.names_register()) {
    load_register(storage, value);
  }
}

Value FrameView::value_in(const Variable& variable, const Location& location) const {
  const Storage& storage = location.storage;
  Value value{.variable = &variable, .location = &location};
  if (storage.kind == Storage::Kind::kNotUnderstood)
    return absent(value, Presence::kNotUnderstood, "its location has " + storage.name);
  if (storage.kind == Storage::Kind::kMalformed)
    return absent(value, Presence::kUnreadable, storage.name);
  const bool is_meant_as_value =
      storage.kind == Storage::Kind::kBareNumber && &location == assumed_location_;
  if (storage.kind == Storage::Kind::kConstant || is_meant_as_value)
    value.held = {static_cast<uint64_t>(storage.offset), 0};
  locate(storage, value);
  if (value.is_present() && storage.is_in_memory() && variable.address_class != AddressClass::kNone)
    set_space(value, variable.address_class);
  return settled(std::move(value), variable.type);
}

Value FrameView::settled(Value value, const DebugType* type) const {
  value.type = stripped(type);
  value.dimension = 0;
  if (!value.is_present() || value.type == nullptr) return value;
  if (value.path.size() > kPathLimit)
    return absent(value, Presence::kNotUnderstood, "its type nests too deep");
  if (value.type->kind == TypeKind::kReference) return target_of(std::move(value));
  const std::vector<Member>& members = value.type->members;
  const auto tag = std::ranges::find(members, Member::Role::kDiscriminator, &Member::role);
  if (tag == members.end()) return value;
  const Value tag_value = member_of(value, *tag);
  const Scalar choice = read(tag_value);
  if (choice.presence != Presence::kPresent) return absent(value, choice.presence, choice.text);
  const Member* chosen = nullptr;
  for (const Member& member : members) {
    if (member.role != Member::Role::kVariant) continue;
    const uint64_t width = std::min<uint64_t>(size_of(tag->type) * 8, 64);
    const bool is_it =
        member.discriminant && (*member.discriminant ^ choice.bits) << (64 - width) == 0;
    if (is_it || (!member.discriminant && chosen == nullptr)) chosen = &member;
  }
  return chosen != nullptr
             ? member_of(std::move(value), *chosen)
             : absent(value, Presence::kUnreadable, "no variant is for " + choice.text);
}

Value FrameView::member_of(Value whole, const Member& member) const {
  whole.path.emplace_back(whole.type, &member);
  if (!member.bit_offset) return absent(whole, Presence::kNotUnderstood, "it is in a virtual base");
  // Of two offsets the debugger takes that of the whole word.
  const uint64_t word = std::max<uint64_t>(size_of(member.type) * 8, 8);
  whole.bit_offset +=
      member.has_two_offsets ? *member.bit_offset / word * word : *member.bit_offset;
  whole.bit_size = member.bit_size.value_or(0);
  return settled(std::move(whole), member.type);
}

Value FrameView::member_named(Value whole, std::string_view name) const {
  if (whole.is_present() && whole.type != nullptr && whole.type->is_pointer())
    whole = target_of(std::move(whole));
  if (!whole.is_present()) return whole;
  const std::optional<int64_t> place =
      name.starts_with('f') ? number_in<int64_t>(name.substr(1)) : std::nullopt;
  if (place && whole.type != nullptr && whole.type->name.starts_with(kUniformTuple))
    return element_of(std::move(whole), *place);
  std::vector<Value> holders = {whole};
  size_t next = 0;
  while (next < std::min(holders.size(), kMembersSearched)) {
    const Value holder = holders[next++];
    if (!holder.is_present() || holder.type == nullptr) continue;
    for (const Member& member : holder.type->members) {
      if (member.name == name) return member_of(holder, member);
      if (is_transparent(member) && holders.size() < kMembersSearched)
        holders.push_back(member_of(holder, member));
    }
  }
  return absent(
      whole, Presence::kNoSuchName,
      fmt::format("{} has no member \"{}\"", abbreviate(full_name(whole.type), 80), name));
}

Value FrameView::target_of(Value pointer) const {
  const Scalar address = read(pointer);
  if (address.presence != Presence::kPresent)
    return absent(pointer, address.presence, address.text);
  const DebugType& type = *pointer.type;
  pointer.path.emplace_back(&type, nullptr);
  pointer.held.reset();
  pointer.address = address.bits;
  pointer.bit_offset = pointer.bit_size = 0;
  set_space(pointer, type.address_class.value_or(AddressClass::kNone));
  return settled(std::move(pointer), type.target);
}

Value FrameView::element_of(Value whole, int64_t index) const {
  if (!whole.is_present()) return whole;
  const DebugType* type = whole.type;
  if (type != nullptr && type->name.starts_with(kMixedTuple))
    return member_named(std::move(whole), fmt::format("f{}", index));
  if (type == nullptr || (!type->is_pointer() && type->kind != TypeKind::kArray))
    return absent(whole, Presence::kUnreadable,
                  abbreviate(full_name(type), 80) + " is neither a pointer nor an array");
  uint64_t stride = size_of(type->target);
  for (size_t inner = whole.dimension + 1; inner < type->counts.size(); ++inner)
    stride *= type->counts[inner];
  const uint64_t distance = static_cast<uint64_t>(index) * stride;
  if (type->is_pointer()) {
    const Scalar address = read(whole);
    if (address.presence != Presence::kPresent)
      return absent(whole, address.presence, address.text);
    whole.held = {address.bits + distance, 0};
    whole.bit_offset = 0;
    return target_of(std::move(whole));
  }
  (whole.held ? whole.bit_offset : whole.address) += distance * (whole.held ? 8 : 1);
  return ++whole.dimension < type->counts.size() ? whole : settled(whole, type->target);
}

Value FrameView::evaluate(const Expression& expression) const {
  if (expression.parts.empty()) return named(expression.name);
  Value whole = evaluate(expression.parts.front());
  if (expression.kind == Expression::Kind::kMember)
    return member_named(std::move(whole), expression.name);
  if (expression.kind == Expression::Kind::kDereference) return element_of(std::move(whole), 0);
  const Expression& index = expression.parts.back();
  if (index.kind == Expression::Kind::kNumber || !whole.is_present())
    return element_of(std::move(whole), index.number);
  const Value computed = evaluate(index);
  const Scalar number = read(computed);
  if (number.presence != Presence::kPresent) return absent(computed, number.presence, number.text);
  if (number.format || number.number > INT64_MAX)
    return absent(computed, Presence::kUnreadable, "an index is no integer");
  return element_of(std::move(whole), static_cast<int64_t>(number.number));
}

interpreter::Thread::Place FrameView::place_of(const Value& value) const {
  if (value.held || !value.is_present()) return {};
  return thread_.locate(value.space, value.address + value.bit_offset / 8, 1);
}

std::string FrameView::pointer_text(const Value& pointer, uint64_t address) const {
  const Space space = space_of_class(pointer.type->address_class.value_or(AddressClass::kNone))
                          .value_or(Space::kGeneric);
  const auto [region, own] = thread_.locate(space, address, 0);
  if (region == nullptr || region == &thread_.stack()) return fmt::format("{:#x}", address);
  return "&" + abbreviate(region->name, 60) +
         (own != region->base ? fmt::format("+{}", own - region->base) : "");
}

Scalar FrameView::read(const Value& value) const {
  if (!value.is_present()) return {value.presence, value.obstacle};
  if (!value.is_scalar())
    return {Presence::kUnreadable, "it is a whole " + abbreviate(full_name(value.type), 80)};
  const DebugType& type = *value.type;
  const uint64_t width = value.bit_size != 0 ? value.bit_size : size_of(&type) * 8;
  const uint64_t shift = value.held ? value.bit_offset : value.bit_offset % 8;
  Scalar scalar{.format = type.is_float() ? float_format_of(type) : std::nullopt};
  if (width == 0 || width > 64 || shift > 64 - width || type.encoding == Encoding::kComplex ||
      type.is_float() != scalar.format.has_value())
    return {Presence::kNotUnderstood, "its type is " + abbreviate(full_name(&type), 80)};
  Cell cell = value.held.value_or(Cell());
  if (!value.held) {
    const uint64_t address = value.address + value.bit_offset / 8;
    const auto [region, own] = thread_.locate(value.space, address, (shift + width + 7) / 8);
    if (region == nullptr)
      return {Presence::kUnreadable, fmt::format("there is no memory at {:#x}", address)};
    cell = region->load(own, (shift + width + 7) / 8);
  }
  const uint64_t mask = UINT64_MAX >> (64 - width);
  if ((cell.unwritten >> shift & mask) != 0) return {Presence::kUnwritten};
  scalar.bits = cell.bits >> shift & mask;
  if (scalar.format) {
    scalar.number = interpreter::float_value(*scalar.format, scalar.bits);
    scalar.text = float_text(scalar.number, *scalar.format);
  } else {
    interpret_integer(type, width, scalar);
  }
  if (type.is_pointer()) scalar.text = pointer_text(value, scalar.bits);
  return scalar;
}

}  // namespace plumbline::step
