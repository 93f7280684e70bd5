#include "backends/llvm/instructions.h"

#include <array>
#include <bit>

#include <fmt/core.h>

#include "support/text.h"

namespace plumbline::compiler {
namespace {

using loops::Op;

struct Mnemonics {
  std::string_view if_unsigned;
  std::string_view if_signed;
  std::string_view if_float;
};

/// In the order of Op.
constexpr auto kBinary = std::to_array<Mnemonics>({
    {"add", "add", "fadd"},
    {"sub", "sub", "fsub"},
    {"mul", "mul", "fmul"},
    {"udiv", "sdiv", "fdiv"},
    {"urem", "srem", "frem"},
    {"and", "and"},
    {"or", "or"},
    {"xor", "xor"},
    {"shl", "shl"},
    {"lshr", "ashr"},
    {"icmp eq", "icmp eq", "fcmp oeq"},
    {"icmp ne", "icmp ne", "fcmp une"},
    {"icmp ult", "icmp slt", "fcmp olt"},
    {"icmp ule", "icmp sle", "fcmp ole"},
});

std::string_view conversion_opcode(loops::Type from, loops::Type to, bool is_signed) {
  const bool grows = to.bits() > from.bits();
  if (from.is_float() && to.is_float()) return grows ? "fpext" : "fptrunc";
  if (from.is_float()) return is_signed ? "fptosi" : "fptoui";
  if (to.is_float()) return is_signed ? "sitofp" : "uitofp";
  if (!grows) return "trunc";
  return is_signed ? "sext" : "zext";
}

std::string_view reinterpretation_opcode(loops::Type from, loops::Type to) {
  if (from.is_pointer == to.is_pointer) return "bitcast";
  return from.is_pointer ? "ptrtoint" : "inttoptr";
}

}  // namespace

std::string LlvmModule::type(loops::Type type) const {
  constexpr std::array<const char*, 7> kNames = {"i1",  "i8",    "i16",   "i32",
                                                 "i64", "float", "double"};
  const std::string scalar = kNames.at(static_cast<size_t>(type.scalar));
  return type.is_pointer ? pointer_to(scalar) : scalar;
}

std::string LlvmModule::pointer_to(const std::string& type, std::string_view space) const {
  const bool is_typed = options.dialect >= LlvmDialect::kOlderNvvm;
  return is_typed ? fmt::format("{}{}*", type, space) : fmt::format("ptr{}", space);
}

std::string LlvmModule::symbol(const loops::Function& function) const {
  return '@' + llvm_string(function.is_kernel && is_for_host() ? kHostSymbol : function.symbol);
}

void Instructions::add(const std::string& instruction) {
  if (has_ended_) begin_block(new_label());
  const bool is_located = chain_ != nullptr && module_.metadata.has_debug_info();
  text_ += fmt::format("  {}{}\n", instruction,
                       is_located ? ", !dbg " + module_.metadata.location(*chain_) : "");
}

Operand Instructions::add(std::string type, const std::string& instruction) {
  Operand result{std::move(type), fmt::format("%r{}", names_++)};
  add(result.name + " = " + instruction);
  return result;
}

void Instructions::end_block(const std::string& instruction) {
  add(instruction);
  has_ended_ = true;
}

void Instructions::begin_block(const std::string& label) {
  if (!has_ended_) add("br label %" + label);
  has_ended_ = false;
  text_ += label + ":\n";
}

Operand Instructions::call(const std::string& type, const std::string& function,
                           const std::vector<Operand>& arguments) {
  module_.declarations.insert(
      fmt::format("declare {} @{}({})", type, function, join(arguments, ", ", &Operand::type)));
  const std::string instruction =
      fmt::format("call {} @{}({})", type, function, join(arguments, ", ", &Operand::text));
  if (type != "void") return add(type, instruction);
  add(instruction);
  return {};
}

Operand Instructions::stack(const std::string& type, const std::string& name) {
  if (allocated_.insert(name).second) allocas_ += fmt::format("  %{} = alloca {}\n", name, type);
  return {module_.pointer_to(type), '%' + name};
}

std::string Instructions::type_of(const loops::DebugType& type) const {
  if (!type.members.empty())
    return "{" +
           join(type.members, ", ", [&](const auto& member) { return type_of(member.type); }) + "}";
  const std::string element = module_.type(type.storage);
  return type.counts.empty() ? element : fmt::format("[{} x {}]", type.element_count(), element);
}

void Instructions::add_parts(const loops::DebugType& type, const Part& whole,
                             loops::Expressions::const_iterator& next) {
  if (type.members.empty())
    parts_[(*next++)->name] = {whole.home_type, whole.home, whole.path, !type.counts.empty()};
  for (size_t index = 0; index < type.members.size(); ++index)
    add_parts(type.members[index].type,
              {whole.home_type, whole.home, fmt::format("{}, i32 {}", whole.path, index)}, next);
}

Operand Instructions::allocate(const loops::Home& home, const std::string& name) {
  const std::string type = type_of(home.type);
  Operand memory = stack(type, name);
  auto next = home.parts.begin();
  add_parts(home.type, {type, memory}, next);
  return memory;
}

Operand Instructions::address_of(const loops::Expression& variable) {
  const std::string type = module_.type(variable->type);
  if (const auto found = parts_.find(variable->name); found != parts_.end()) {
    const Part& part = found->second;
    std::string path = part.path;
    if (part.is_array)
      path +=
          ", " + (variable->operands.empty() ? "i32 0" : value_of(variable->operands[0]).text());
    if (path.empty()) return part.home;
    return add(module_.pointer_to(type), fmt::format("getelementptr {}, {}, i32 0{}",
                                                     part.home_type, part.home.text(), path));
  }
  if (variable->number == 1) return stack(type, variable->name);
  const std::string array = fmt::format("[{} x {}]", variable->number, type);
  const Operand index = value_of(variable->operands.at(0));
  return add(module_.pointer_to(type),
             fmt::format("getelementptr {}, {}, i32 0, {}", array,
                         stack(array, variable->name).text(), index.text()));
}

void Instructions::store(const Operand& value, const Operand& address, bool is_volatile) {
  add(fmt::format("store {}{}, {}", is_volatile ? "volatile " : "", value.text(), address.text()));
}

Operand Instructions::constant(const loops::Node& node) const {
  const std::string type = module_.type(node.type);
  if (!node.type.is_float()) return {type, std::to_string(node.number)};
  // A float is written as the double of the same value.
  const double widened = std::bit_cast<float>(static_cast<uint32_t>(node.number));
  return {type,
          fmt::format("0x{:016X}",
                      node.type == loops::kF64 ? node.number : std::bit_cast<uint64_t>(widened))};
}

Operand Instructions::combine(const loops::Node& node, const Operand& left, const Operand& right) {
  const Mnemonics& names = kBinary.at(static_cast<size_t>(node.op));
  const std::string_view if_integer = node.is_signed ? names.if_signed : names.if_unsigned;
  return add(
      module_.type(node.type),
      fmt::format("{} {}, {}", node.operands[0]->type.is_float() ? names.if_float : if_integer,
                  left.text(), right.name));
}

Operand Instructions::cast(const loops::Node& node, const Operand& value) {
  const loops::Type from = node.operands[0]->type;
  const std::string type = module_.type(node.type);
  return add(
      type, fmt::format("{} {} to {}",
                        node.op == Op::kConvert ? conversion_opcode(from, node.type, node.is_signed)
                                                : reinterpretation_opcode(from, node.type),
                        value.text(), type));
}

Operand Instructions::global(const loops::Node& node) {
  const loops::Global& global = module_.module.globals.at(node.number);
  const std::string array =
      fmt::format("[{} x {}]", global.values.size(), module_.type(global.type));
  const std::string type = module_.type(node.type);
  return add(type,
             fmt::format("{} {} @plumbc_global{} to {}",
                         module_.is_for_host() ? "bitcast" : "addrspacecast",
                         module_.pointer_to(array, module_.global_space()), node.number, type));
}

Operand Instructions::place_in_grid(const loops::Node& node) {
  const bool is_index = node.op == Op::kBlockIndex;
  if (module_.is_for_host())
    return call("i32", is_index ? "plumbc_block_index" : "plumbc_block_count",
                {{"i32", std::to_string(node.number)}});
  return call("i32",
              fmt::format("llvm.nvvm.read.ptx.sreg.{}.{}", is_index ? "ctaid" : "nctaid",
                          "xyz"[node.number]),
              {});
}

Operand Instructions::call_helper(const loops::Node& node, std::vector<Operand> arguments) {
  const std::string type = module_.type(node.type);
  const Operand slot = stack(type, "slot_" + type);
  arguments.insert(arguments.begin(), slot);
  add(fmt::format("call void @{}({})", node.name, join(arguments, ", ", &Operand::text)));
  return add(type, fmt::format("load {}, {}", type, slot.text()));
}

Operand Instructions::value_of(const loops::Expression& expression) {
  const loops::Node& node = *expression;
  const std::string type = module_.type(node.type);
  if (node.op == Op::kVariable)
    return add(type, fmt::format("load {}, {}", type, address_of(expression).text()));
  std::vector<Operand> operands;
  operands.reserve(node.operands.size());
  for (const loops::Expression& operand : node.operands) operands.push_back(value_of(operand));
  switch (node.op) {
    case Op::kNumber:
      return constant(node);
    case Op::kNegate:
      // LLVM 7 has no fneg.
      return add(type, fmt::format("fsub {} -0.0, {}", type, operands[0].name));
    case Op::kSelect:
      return add(type, "select " + join(operands, ", ", &Operand::text));
    case Op::kConvert:
    case Op::kBitcast:
      return cast(node, operands[0]);
    case Op::kOffset:
      return add(type, fmt::format("getelementptr {}, {}", module_.type(node.type.pointee()),
                                   join(operands, ", ", &Operand::text)));
    case Op::kGlobal:
      return global(node);
    case Op::kBlockIndex:
    case Op::kBlockCount:
      return place_in_grid(node);
    case Op::kLibrary:
      return call(type, "__nv_" + node.name, operands);
    case Op::kCall:
      return call_helper(node, std::move(operands));
    default:
      return combine(node, operands[0], operands[1]);
  }
}

}  // namespace plumbline::compiler
