#include "triage/edits.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "tileir/layout.h"

namespace plumbline::triage {
namespace {

using tileir::Attribute;
using tileir::Block;
using tileir::ConstantId;
using tileir::DebugAttribute;
using tileir::DebugId;
using tileir::Field;
using tileir::Global;
using tileir::kUnknownLocation;
using tileir::Module;
using tileir::Operation;
using tileir::Region;
using tileir::Role;
using tileir::StringId;
using tileir::Type;
using tileir::TypeId;
using tileir::TypeKind;
using tileir::ValueId;
using tileir::Version;

template <typename Visit>
void each_operand(Operation& operation, const Visit& visit) {
  for (Field& field : operation.fields) {
    if (auto* operands = std::get_if<std::vector<ValueId>>(&field))
      std::ranges::for_each(*operands, visit);
  }
}

size_t size_of(const Operation& operation) {
  size_t size = 1;
  for (const Region& region : operation.regions) {
    for (const Block& block : region) walk(block, [&](const Operation& /*inner*/) { ++size; });
  }
  return size;
}

void set_parameters(Module& module, tileir::Function& function) {
  Type signature{.kind = TypeKind::kFunction, .results = module.types[function.signature].results};
  for (const ValueId argument : function.body.arguments)
    signature.parameters.push_back(function.value_types[argument]);
  if (module.types[function.signature] != signature)
    function.signature = module.types.add(std::move(signature));
}

class Remover {
 public:
  Remover(Module& module, size_t first, size_t last, Hole hole)
      : module_(module), first_(first), last_(last), hole_(hole) {}

  void remove_from(tileir::Function& function) {
    function_ = &function;
    removed_.clear();
    in_scope_.clear();
    filter(function.body);
    set_parameters(module_, function);
  }

 private:
  /// False if its terminator has lost an operand.
  bool filter(Block& block) {
    const size_t values_outside = in_scope_.size();
    in_scope_.insert(in_scope_.end(), block.arguments.begin(), block.arguments.end());
    std::vector<Operation> kept;
    for (Operation& operation : block.operations) {
      const size_t index = next_++;
      const size_t end = index + size_of(operation);
      const bool is_chosen = first_ <= index && index < last_ && end <= last_ &&
                             operation.spec->role != Role::kTerminator;
      if (!is_chosen && repair(operation)) {
        in_scope_.insert(in_scope_.end(), operation.results.begin(), operation.results.end());
        kept.push_back(std::move(operation));
      } else {
        removed_.insert(operation.results.begin(), operation.results.end());
      }
      next_ = end;
    }
    in_scope_.resize(values_outside);
    block.operations = std::move(kept);
    return !block.operations.empty() && block.operations.back().spec->role == Role::kTerminator;
  }

  bool repair(Operation& operation) {
    bool is_whole = true;
    for (size_t index = 0; index < operation.fields.size(); ++index) {
      auto* operands = std::get_if<std::vector<ValueId>>(&operation.fields[index]);
      if (operands == nullptr) continue;
      // A token or a mask may just be left out.
      if (operation.spec->fields[index].presence_bit && removed_.contains(operands->front())) {
        operation.fields[index] = {};
        continue;
      }
      for (ValueId& operand : *operands)
        is_whole = is_whole && (!removed_.contains(operand) || replace(operand));
    }
    for (Region& region : operation.regions) {
      for (Block& block : region) is_whole = is_whole && filter(block);
    }
    return is_whole;
  }

  bool replace(ValueId& operand) {
    const TypeId type = function_->value_types[operand];
    const Type& shape = module_.types[type];
    if (hole_ == Hole::kSpreads && shape.kind != TypeKind::kToken) return false;
    // A parameter cannot be folded away, as an earlier constant could.
    if (shape.kind == TypeKind::kTile && shape.shape.empty() &&
        function_->parameter_attributes.items.empty()) {
      operand = function_->body.arguments.emplace_back(function_->value_types.add(type));
      return true;
    }
    const auto earlier =
        std::ranges::find_if(in_scope_.rbegin(), in_scope_.rend(),
                             [&](ValueId value) { return function_->value_types[value] == type; });
    if (earlier != in_scope_.rend()) operand = *earlier;
    return earlier != in_scope_.rend();
  }

  Module& module_;
  size_t first_;
  size_t last_;
  Hole hole_;
  tileir::Function* function_ = nullptr;
  size_t next_ = 0;
  std::set<ValueId> removed_;
  std::vector<ValueId> in_scope_;
};

/// What a region's arguments are in its first round.
std::vector<ValueId> first_arguments(const Operation& operation) {
  const auto operands = [&](std::string_view name) {
    return std::get<std::vector<ValueId>>(operation.field(name));
  };
  if (operation.spec->name == "if") return {};
  std::vector<ValueId> values = operands("init_values");
  if (operation.spec->name == "for") values.insert(values.begin(), operands("lower_bound").front());
  return values;
}

bool unwrap(tileir::Function& function, Block& block, const Operation* chosen, size_t region) {
  for (auto place = block.operations.begin(); place != block.operations.end(); ++place) {
    for (Region& inner : place->regions) {
      if (&*place != chosen && !inner.empty() && unwrap(function, inner.front(), chosen, region))
        return true;
    }
    if (&*place != chosen) continue;
    Block body = std::move(place->regions[region].front());
    std::map<ValueId, ValueId> renamed;
    const auto rename = [&](const std::vector<ValueId>& from, const std::vector<ValueId>& to) {
      for (size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
        renamed[from[index]] = renamed.contains(to[index]) ? renamed[to[index]] : to[index];
      }
    };
    rename(body.arguments, first_arguments(*place));
    rename(place->results, std::get<std::vector<ValueId>>(body.operations.back().field("values")));
    body.operations.pop_back();
    block.operations.insert(block.operations.erase(place), body.operations.begin(),
                            body.operations.end());
    walk(function.body, [&](Operation& user) {
      each_operand(user, [&](ValueId& operand) {
        operand = renamed.contains(operand) ? renamed[operand] : operand;
      });
    });
    return true;
  }
  return false;
}

bool has_effect(const Operation& operation) {
  const Role role = operation.spec->role;
  return role >= Role::kStore || std::ranges::any_of(operation.regions, [](const Region& region) {
           return !region.empty() && std::any_of(region.front().operations.begin(),
                                                 region.front().operations.end() - 1, has_effect);
         });
}

void sweep(Block& block, std::set<ValueId>& used) {
  for (size_t left = block.operations.size(); left > 0; --left) {
    Operation& operation = block.operations[left - 1];
    if (!has_effect(operation) && std::ranges::none_of(operation.results, [&](ValueId result) {
          return used.contains(result);
        })) {
      block.operations.erase(block.operations.begin() + static_cast<ptrdiff_t>(left) - 1);
      continue;
    }
    each_operand(operation, [&](ValueId operand) { used.insert(operand); });
    for (Region& region : operation.regions) {
      for (Block& inner : region) sweep(inner, used);
    }
  }
}

/// Copies the debug attributes that are reached, and notes the strings.
class Collector {
 public:
  explicit Collector(const Module& module) : old_(module.debug_attributes) {}

  void operator()(uint64_t& /*number*/) {}
  void operator()(StringId& id) { strings.insert(id); }
  void operator()(DebugId& id) {
    if (id == kUnknownLocation) return;
    if (!copies_.contains(id)) {
      DebugAttribute copy = old_[id];
      std::visit([&](auto& node) { transfer_debug_node(*this, node); }, copy);
      copies_[id] = attributes.add(copy);
    }
    id = copies_[id];
  }
  void added_in(Version /*version*/, uint64_t& /*field*/, const char* /*name*/) {}

  void note(const Attribute& attribute) {
    strings.insert(attribute.string);
    strings.insert(attribute.keys.begin(), attribute.keys.end());
    for (const Attribute& item : attribute.items) note(item);
  }

  void note(Operation& operation) {
    (*this)(operation.location);
    for (const Field& field : operation.fields) {
      if (const auto* text = std::get_if<StringId>(&field)) strings.insert(*text);
      if (const auto* constant = std::get_if<ConstantId>(&field)) constants.insert(*constant);
      if (const auto* attribute = std::get_if<Attribute>(&field)) note(*attribute);
    }
  }

  decltype(Module::debug_attributes) attributes = Module().debug_attributes;
  std::set<StringId> strings;
  std::set<ConstantId> constants;

 private:
  const decltype(Module::debug_attributes)& old_;
  std::map<DebugId, DebugId> copies_;
};

template <typename Id, typename Items>
void empty_unused(Items& items, const std::set<Id>& used) {
  for (size_t index = 0; index < items.items().size(); ++index) {
    if (!used.contains(static_cast<Id>(index))) items[static_cast<Id>(index)].clear();
  }
}

}  // namespace

size_t operation_count(const Module& module) {
  size_t count = 0;
  for (const tileir::Function& function : module.functions)
    walk(function.body, [&](const Operation& /*operation*/) { ++count; });
  return count;
}

Module without_operations(Module module, size_t first, size_t last, Hole hole) {
  Remover remover(module, first, last, hole);
  for (tileir::Function& function : module.functions) remover.remove_from(function);
  if (module.functions.size() > 1) {
    std::erase_if(module.functions, [](const tileir::Function& function) {
      return function.body.operations.size() <= 1;
    });
  }
  return module;
}

std::optional<Module> with_region_unwrapped(Module module, size_t operation, size_t region) {
  size_t next = 0;
  for (tileir::Function& function : module.functions) {
    const Operation* chosen = nullptr;
    walk(function.body,
         [&](const Operation& each) { chosen = next++ == operation ? &each : chosen; });
    if (chosen == nullptr) continue;
    const bool is_control = chosen->spec->role == Role::kOther && region < chosen->regions.size() &&
                            !chosen->regions[region].empty();
    if (is_control && unwrap(function, function.body, chosen, region)) return module;
  }
  return std::nullopt;
}

Module without_dead_code(Module module) {
  for (tileir::Function& function : module.functions) {
    std::set<ValueId> used;
    sweep(function.body, used);
  }
  return module;
}

Module tidied(Module module) {
  Collector collector(module);
  for (tileir::Function& function : module.functions) {
    std::set<ValueId> used;
    collector(function.symbol);
    collector(function.location);
    collector.note(function.hints.value_or(Attribute()));
    collector.note(function.parameter_attributes);
    walk(function.body, [&](Operation& operation) {
      collector.note(operation);
      each_operand(operation, [&](ValueId operand) { used.insert(operand); });
    });
    if (!function.parameter_attributes.items.empty()) continue;
    std::erase_if(function.body.arguments,
                  [&](ValueId argument) { return !used.contains(argument); });
    set_parameters(module, function);
  }
  for (Global& global : module.globals) {
    collector(global.name);
    collector.constants.insert(global.value);
  }
  if (module.producer) collector(*module.producer);
  module.debug_attributes = collector.attributes;
  empty_unused(module.strings, collector.strings);
  empty_unused(module.constants, collector.constants);
  return module;
}

}  // namespace plumbline::triage
