#include "interpreter/program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "interpreter/decoder.h"
#include "ptx/lexer.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline::interpreter {
namespace {

constexpr uint64_t kFunctionSpacing = 16;
constexpr size_t kInitialiserDepthLimit = 256;

std::optional<uint64_t> float_literal(std::string_view text, Type type) {
  const bool is_single = text.starts_with("0f") || text.starts_with("0F");
  if (is_single || text.starts_with("0d") || text.starts_with("0D")) {
    const Type own = is_single ? kF32 : kF64;
    const std::optional<uint64_t> bits = number_in<uint64_t>(text.substr(2), 16);
    return bits && type.is_float() && type != own ? float_bits(type.lane(), float_value(own, *bits))
                                                  : bits;
  }
  const std::optional<double> value = contains(text, '.') ? number_in<double>(text) : std::nullopt;
  return value && type.is_float() ? std::optional(float_bits(type.lane(), *value)) : std::nullopt;
}

/// Counts a level for as long as it lives.
class Nesting {
 public:
  explicit Nesting(size_t& depth) : depth_(depth) {
    if (depth_ == kInitialiserDepthLimit)
      fail("initial values nest deeper than the limit of {}", kInitialiserDepthLimit);
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  size_t& depth_;
};

}  // namespace

uint64_t alignment_of(const ptx::Declaration& declaration) {
  return std::max<uint64_t>(
      declaration.alignment != 0 ? declaration.alignment : declaration.element_size(), 1);
}

std::vector<uint64_t> parameter_offsets(const ptx::Function& function) {
  std::vector<uint64_t> offsets = {0};
  for (const ptx::Declaration& parameter : function.parameters) {
    if (parameter.size() > kMebibyte) fail("the parameter {} has more than 1 MiB", parameter.name);
    offsets.back() = aligned_up(offsets.back(), alignment_of(parameter));
    offsets.push_back(offsets.back() + parameter.size());
  }
  return offsets;
}

Program::Program(std::span<const ptx::Module* const> modules, Layout layout,
                 uint64_t dynamic_shared)
    : layout_(std::move(layout)), dynamic_shared_(dynamic_shared) {
  for (const ptx::Module* module : modules) add(*module);
}

void Program::add(const ptx::Module& module) {
  Symbols& own = own_[&module];
  for (const ptx::Declaration& variable : module.declarations) {
    const bool is_dynamic = variable.space == ptx::Space::kShared && variable.size() == 0;
    if (variable.linkage == ptx::Linkage::kOwn || is_dynamic) {
      own.emplace(variable.name, Symbol{&module, nullptr, &variable});
    } else if (variable.linkage == ptx::Linkage::kExported) {
      exported_.emplace(variable.name, Symbol{&module, nullptr, &variable});
    }
    statics_.emplace(variable.name, Symbol{&module, nullptr, &variable});
  }
  for (const ptx::Function& function : module.functions) {
    own.emplace(function.symbol, Symbol{&module, &function});
    exported_.emplace(function.symbol, Symbol{&module, &function});
    for (const ptx::Declaration& variable : function.declarations) {
      if (is_static(variable)) statics_.emplace(variable.name, Symbol{&module, nullptr, &variable});
    }
  }
}

const Program::Symbol* Program::find(const ptx::Module* from, std::string_view name) const {
  if (const auto own = own_.find(from); own != own_.end()) {
    if (const auto found = own->second.find(name); found != own->second.end())
      return &found->second;
  }
  const auto found = exported_.find(name);
  return found != exported_.end() ? &found->second : nullptr;
}

const Program::Symbol* Program::find_anywhere(const ptx::Module* from,
                                              std::string_view name) const {
  if (const Symbol* symbol = find(from, name)) return symbol;
  const auto found = statics_.find(name);
  return found != statics_.end() ? &found->second : nullptr;
}

uint64_t Program::address_of(const Symbol& symbol) {
  const void* key = symbol.function != nullptr ? static_cast<const void*>(symbol.function)
                                               : static_cast<const void*>(symbol.variable);
  if (const auto known = addresses_.find(key); known != addresses_.end()) return known->second;
  if (symbol.function != nullptr) {
    functions_.push_back(symbol);
    return addresses_[key] = kFunctionWindow + (functions_.size() - 1) * kFunctionSpacing;
  }
  const ptx::Declaration& variable = *symbol.variable;
  if (!is_static(variable)) fail("{} is in a state space that cannot be run", variable.name);
  if (variable.space == ptx::Space::kShared) {
    const uint64_t address = place_shared(variable);
    return addresses_[key] = address;
  }
  const size_t items = variable.initializer.empty() ? 0 : split(variable.initializer, ',').size();
  Region& region = memory_.add_global(std::string(variable.name),
                                      std::max(variable.size(), items * variable.element_size()));
  // A variable's initial value may name the variable itself.
  addresses_[key] = region.base;
  try {
    initialise(symbol, region);
  } catch (const Error&) {
    addresses_.erase(key);
    throw;
  }
  return region.base;
}

uint64_t Program::place_shared(const ptx::Declaration& variable) {
  const bool is_dynamic = variable.size() == 0;
  if (is_dynamic && dynamic_shared_address_) return *dynamic_shared_address_;
  const auto placed = layout_.shared.find(variable.name);
  const Region& region = memory_.add_shared(
      std::string(variable.name), is_dynamic ? dynamic_shared_ : variable.size(),
      placed != layout_.shared.end() ? std::optional(placed->second) : std::nullopt);
  if (is_dynamic) dynamic_shared_address_ = region.base;
  return region.base;
}

void Program::initialise(const Symbol& symbol, Region& region) {
  const ptx::Declaration& variable = *symbol.variable;
  region.assign(std::move(region.bytes));
  region.is_constant = variable.space == ptx::Space::kConst;
  std::string_view items = variable.initializer;
  if (items.empty()) return;
  if (items.starts_with('{') && items.ends_with('}')) items = items.substr(1, items.size() - 2);
  const std::optional<Type> type = type_named(variable.type.substr(variable.type.empty() ? 0 : 1));
  if (!type || variable.lanes == 0) fail("{} has a type that cannot be run", variable.name);
  uint64_t address = region.base;
  for (const std::string_view item : split(items, ',')) {
    region.store(address, type->size(), {evaluate(*symbol.module, item, *type), 0});
    address += type->size();
  }
}

uint64_t Program::evaluate(const ptx::Module& from, std::string_view text, Type type) {
  const Nesting nesting(depth_);
  text = trim(text);
  if (const std::optional<uint64_t> bits = float_literal(text, type)) return *bits;
  const size_t open = text.find('(');
  // In an array of bytes, `0xff00(symbol)` is the second byte of an address.
  const std::optional<uint64_t> mask = ptx::parse_integer(text.substr(0, open));
  if (open != std::string_view::npos && mask > 0U && text.ends_with(')')) {
    const uint64_t whole = evaluate(from, text.substr(open + 1, text.size() - open - 2), kU64);
    return (whole & mask.value_or(0)) >> std::countr_zero(mask.value_or(1));
  }
  uint64_t sum = 0;
  for (const std::string_view term : split(text, '+')) sum += evaluate_term(from, trim(term), type);
  return sum;
}

uint64_t Program::evaluate_term(const ptx::Module& from, std::string_view text, Type type) {
  constexpr std::string_view kGeneric = "generic(";
  if (text == "WARP_SZ") return kWarpSize;
  const bool is_negative = text.starts_with('-');
  const std::optional<uint64_t> number = ptx::parse_integer(trim(text.substr(is_negative ? 1 : 0)));
  if (number && !type.is_float()) return is_negative ? -*number : *number;
  const bool is_generic = text.starts_with(kGeneric) && text.ends_with(')');
  if (is_generic) text = trim(text.substr(kGeneric.size(), text.size() - kGeneric.size() - 1));
  const Symbol* symbol = find(&from, text);
  if (symbol == nullptr)
    fail("\"{}\" is no number, register or symbol that is known", abbreviate(text, 200));
  const bool is_shared =
      symbol->variable != nullptr && symbol->variable->space == ptx::Space::kShared;
  return address_of(*symbol) + (is_generic && is_shared ? kSharedWindow : 0);
}

const Routine& Program::routine_of(const Symbol& symbol) {
  if (const auto known = routines_.find(symbol.function); known != routines_.end())
    return known->second;
  Routine routine = decode(*this, *symbol.module, *symbol.function);
  return routines_[symbol.function] = std::move(routine);
}

const Routine& Program::routine_at(uint64_t address) {
  const uint64_t index = (address - kFunctionWindow) / kFunctionSpacing;
  if (index >= functions_.size() || address % kFunctionSpacing != 0)
    fail("a call goes to {:#x}, where no function is", address);
  const Symbol symbol = functions_[index];
  return routine_of(symbol);
}

}  // namespace plumbline::interpreter
