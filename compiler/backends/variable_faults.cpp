#include "backends/variable_faults.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace plumbline::compiler {
namespace {

using loops::DescribedVariable;

constexpr unsigned kSharedAddressClass = 8;

bool is_scalar_local(const DescribedVariable& variable) {
  const loops::DebugType& type = variable.type;
  return variable.argument == 0 && type.members.empty() && type.counts.empty() &&
         type.enumerators.empty() && !type.is_pointer;
}

/// Edits each description of the first variable that fits. One of several blocks has several.
void edit_first(loops::Function& kernel, const std::function<bool(const DescribedVariable&)>& fits,
                const std::function<void(DescribedVariable&)>& edit) {
  const auto first = std::ranges::find_if(kernel.described, fits);
  if (first == kernel.described.end()) return;
  const size_t home = first->home;
  for (DescribedVariable& variable : kernel.described) {
    if (variable.home == home) edit(variable);
  }
}

/// Visits the statements in order, and removes those for which `removes` is true.
void filter_statements(loops::Statements& statements,
                       const std::function<bool(loops::Statement&)>& removes) {
  for (loops::Statement& statement : std::exchange(statements, {})) {
    if (removes(statement)) continue;
    filter_statements(statement.body, removes);
    filter_statements(statement.otherwise, removes);
    statements.push_back(std::move(statement));
  }
}

}  // namespace

void swap_member_offsets(loops::Function& kernel) {
  const auto has_two_alike = [](const DescribedVariable& variable) {
    const std::vector<loops::DebugType::Member>& members = variable.type.members;
    return members.size() >= 2 && members[0].type.total_bits() == members[1].type.total_bits() &&
           !members[0].type.is_pointer;
  };
  edit_first(kernel, has_two_alike, [](DescribedVariable& variable) {
    std::swap(variable.type.members[0].bit_offset, variable.type.members[1].bit_offset);
  });
}

void describe_integer_as_float(loops::Function& kernel) {
  edit_first(
      kernel,
      [](const DescribedVariable& one) { return is_scalar_local(one) && one.type.name == "int32"; },
      [](DescribedVariable& variable) { variable.type.encoding = "float"; });
}

void move_local_to_caller(loops::Function& kernel) {
  edit_first(
      kernel,
      [](const DescribedVariable& one) {
        return one.argument == 0 && one.chain->caller != nullptr;
      },
      [](DescribedVariable& variable) { variable.chain = variable.chain->caller; });
}

void keep_first_value(loops::Function& kernel) {
  for (const DescribedVariable& variable : kernel.described) {
    if (!is_scalar_local(variable)) continue;
    const std::string& home = kernel.homes[variable.home].parts.front()->name;
    size_t assignments = 0;
    filter_statements(kernel.body, [&](const loops::Statement& statement) {
      return statement.action == loops::Action::kAssign && statement.operands[0]->name == home &&
             ++assignments > 1;
    });
    if (assignments > 1) return;
  }
}

void swap_homes(loops::Function& kernel) {
  for (auto first = kernel.described.begin(); first != kernel.described.end(); ++first) {
    const auto second =
        std::find_if(first + 1, kernel.described.end(), [&](const DescribedVariable& other) {
          return is_scalar_local(other) && other.type.name == first->type.name &&
                 other.chain == first->chain;
        });
    if (is_scalar_local(*first) && second != kernel.described.end())
      return std::swap(first->home, second->home);
  }
}

void drop_local(loops::Function& kernel) {
  const auto dropped = std::ranges::find_if(kernel.described, is_scalar_local);
  if (dropped == kernel.described.end()) return;
  filter_statements(kernel.body, [&](loops::Statement& statement) {
    std::erase_if(statement.declared,
                  [&](size_t index) { return kernel.described[index].home == dropped->home; });
    return false;
  });
}

void point_to_shared_memory(loops::Function& kernel) {
  edit_first(
      kernel,
      [](const DescribedVariable& one) {
        return !one.type.members.empty() && one.type.members[0].type.is_pointer;
      },
      [](DescribedVariable& variable) {
        variable.type.members[0].type.address_class = kSharedAddressClass;
      });
}

}  // namespace plumbline::compiler
