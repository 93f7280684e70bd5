// From PTX, and from a cubin's operation map, to Tile IR.
#include <algorithm>

#include "links/links.h"
#include "readers/operation_listing.h"

namespace plumbline {

std::vector<const Instruction*> listed_operations_in(const Function& bytecode,
                                                     const Function& later) {
  std::vector<const Instruction*> operations;
  for (const Instruction& operation : bytecode.instructions) {
    if (is_listed(operation.op)) operations.push_back(&operation);
  }
  if (!std::ranges::equal(operations, later.code->listed_operations(), {}, &Instruction::op))
    return {};
  return operations;
}

Links link_to_tile_ir(const Function& ptx, const Function& bytecode) {
  if (ptx.code->listed_operations().empty())
    return {.obstacle = "only tileiras 13.4 and later say which operation each is for"};
  const std::vector<const Instruction*> operations = listed_operations_in(bytecode, ptx);
  if (operations.empty()) return {.misfit = "the PTX lists other operations than the bytecode has"};
  Links links;
  for (const Instruction& instruction : ptx.instructions) {
    const std::optional<uint32_t> mapped = instruction.mapped_operation();
    if (!mapped || !operations[*mapped]->has_line()) continue;
    links.all.push_back(
        {&instruction, {instruction.begin, instruction.end}, {operations[*mapped], 1}, true});
  }
  return links;
}

}  // namespace plumbline
