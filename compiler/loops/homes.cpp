#include "loops/homes.h"

#include <algorithm>

#include <fmt/core.h>

namespace plumbline::compiler::loops {
namespace {

void add_parts(const DebugType& type, const std::string& name, Expressions& parts) {
  for (const DebugType::Member& member : type.members) add_parts(member.type, name, parts);
  if (!type.members.empty()) return;
  parts.emplace_back(Node{.op = Op::kVariable,
                          .type = type.storage,
                          .number = type.element_count(),
                          .name = fmt::format("{}_{}", name, parts.size())});
}

}  // namespace

Homes::Homes(std::span<const SourceVariable> variables, Values& values)
    : variables_(variables), out_(values.out) {
  for (const size_t index : marked_variables(values.function)) {
    if (variables[index].home == SourceVariable::Home::kFunction)
      of_call_[variables[index].call].push_back(index);
  }
}

const Home& Homes::home_of(size_t variable) {
  std::vector<Home>& homes = out_.function().homes;
  const auto [known, is_new] = homes_.try_emplace(variable, homes.size());
  if (is_new) {
    Home& home = homes.emplace_back(Home{debug_type_of(variables_[variable].type)});
    add_parts(home.type, fmt::format("home{}", known->second), home.parts);
    out_.reserve(home.type.total_bits() / 8);
  }
  return homes[known->second];
}

size_t Homes::describe(size_t variable, uint32_t argument) {
  const DebugType& type = home_of(variable).type;
  std::vector<DescribedVariable>& described = out_.function().described;
  described.push_back({variables_[variable].name, type, homes_.at(variable),
                       variables_[variable].line, argument, out_.location()});
  return described.size() - 1;
}

void Homes::declare_call(uint32_t call) {
  Statement declaration{Action::kDeclare};
  uint32_t arguments = 0;
  for (const size_t index : of_call_[call]) {
    // The kernel's own parameters are those that its arguments are made of.
    const bool is_parameter = call != 0 && variables_[index].argument != 0;
    declaration.declared.push_back(describe(index, is_parameter ? ++arguments : 0));
  }
  out_.add(std::move(declaration));
}

void Homes::store(const Step& step) {
  const std::vector<Tile> values = step.operands();
  auto next = values.begin();
  for (const int64_t index : variables_of(step.operation)) {
    if (variables_[index].home == SourceVariable::Home::kKernelParameter) {
      ++next;
      continue;
    }
    for (const Expression& part : home_of(index).parts) {
      // An array of extents takes a scalar for each element.
      const size_t count = part->number / next->size();
      for (size_t place = 0; place < count; ++place, ++next) {
        out_.repeat(next->size(), [&](const Expression& at) {
          // libnvvm would drop a boolean that is assigned twice, since nothing reads a home.
          const Expression value = (*next)[at];
          out_.add({.action = Action::kAssign,
                    .operands = {element(part, count > 1 ? number(kI32, place) : at),
                                 convert(value, part->type)},
                    .is_volatile = value->type == kBool});
        });
      }
    }
  }
}

/// No block is entered twice, since PTX gives a scope one range of code.
void Homes::enter_scope(const Step& step) {
  std::vector<size_t> known;
  for (const int64_t index : variables_of(step.operation)) {
    if (variables_[index].home == SourceVariable::Home::kBlock) known.push_back(index);
  }
  std::vector<size_t>& open = in_block_[out_.location()->frame.subprogram];
  if (known == open) return;
  Statement block{Action::kOpenBlock};
  for (const size_t index : known) block.declared.push_back(describe(index, 0));
  out_.add(std::move(block));
  open = std::move(known);
}

void Homes::lower(const Step& step, Marker marker) {
  if (marker == Marker::kScope || marker == Marker::kStatement) {
    enter_scope(step);
    if (marker == Marker::kStatement) out_.add({Action::kStop});
    return;
  }
  if (marker == Marker::kEntry) {
    declare_call(static_cast<uint32_t>(step.integer("call")));
    if (const Chain* caller = out_.location()->caller) out_.locate(caller);
  }
  store(step);
}

}  // namespace plumbline::compiler::loops
