// From a cubin to its PTX.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "links/links.h"
#include "links/ptxas_rows.h"
#include "model/architecture.h"
#include "model/compare.h"
#include "ptx/operands.h"
#include "readers/cubin/machine_code.h"
#include "readers/llvm_ir/ir_code.h"
#include "readers/ptx/ptx_code.h"
#include "support/text.h"

namespace plumbline {
namespace {

using Stretch = cubin::EmbeddedPtx::Stretch;

/// The PTX that a cubin has of one of its functions.
struct Embedding {
  uint32_t text = 0;
  const ptx::Module* module = nullptr;
  const ptx::Function* function = nullptr;
};

Embedding embedding_of(const Function& cubin) {
  const auto* code = code_as<cubin::MachineCode>(cubin);
  if (code == nullptr) return {};
  const std::span<const Stretch> stretches = code->stretches_from(cubin.begin);
  if (stretches.empty()) return {};
  const cubin::EmbeddedPtx::Unit& unit = code->embedded_ptx().unit(stretches.front().text);
  const auto found = unit.functions.find(canonical_symbol(cubin.symbol));
  if (found == unit.functions.end()) return {};
  return {stretches.front().text, &unit.module, &unit.module.functions[found->second]};
}

/// Null unless the function is PTX, or embeds it.
const ptx::Function* ptx_of(const Function& function) {
  const auto* given = code_as<PtxCode>(function);
  return given != nullptr ? &given->function() : embedding_of(function).function;
}

/// Empty if they have the same instructions in the same order.
std::string difference_of(const ptx::Function& given, const ptx::Function& embedded) {
  const auto [ours, theirs] =
      std::ranges::mismatch(given.instructions, embedded.instructions, ptx::same_instruction);
  if (ours == given.instructions.end() && theirs == embedded.instructions.end()) return "";
  const uint32_t line = ours != given.instructions.end() ? ours->text_line : given.last_line;
  return fmt::format(
      "the cubin was assembled from other code, which differs from line {} of the PTX on", line);
}

/// ptxas names an instruction of several lines, such as an `mma` or a `call`, by a later one.
auto instructions_on(uint32_t line, const std::vector<ptx::Instruction>& all) {
  auto found = std::ranges::equal_range(all, line, {}, &ptx::Instruction::text_line);
  if (found.empty() && found.begin() != all.begin() && (found.begin() - 1)->last_line >= line)
    found.advance(-1);
  return found;
}

class CubinLinker {
 public:
  CubinLinker(const Function& cubin, const Function& ptx, const Embedding& embedding,
              const CalleeFinder& find, Links& links)
      : cubin_(cubin),
        ptx_(ptx),
        embedding_(embedding),
        find_(find),
        links_(links),
        rows_(cubin, ptx, links.predicted_chains) {}

  void link() {
    const auto& code = *code_as<cubin::MachineCode>(cubin_);
    std::span<const Stretch> rest = code.stretches_from(cubin_.begin);
    for (const Instruction& run : cubin_.instructions) {
      while (!rest.empty() && rest.front().end <= run.begin) rest = rest.subspan(1);
      for (const Stretch& stretch : rest) {
        if (stretch.begin >= run.end) break;
        if (stretch.text == embedding_.text) add_link(run, stretch);
      }
    }
  }

 private:
  /// The given function with the same code, or null.
  const Function* counterpart_of(const ptx::Function& embedded) {
    if (&embedded == embedding_.function) return &ptx_;
    const auto [known, is_new] = callees_.try_emplace(&embedded);
    if (!is_new) return known->second;
    const Function* callee = find_(ptx_, embedded.symbol);
    const PtxCode* code = callee != nullptr ? code_as<PtxCode>(*callee) : nullptr;
    if (code == nullptr || &code->module() != &code_as<PtxCode>(ptx_)->module()) return nullptr;
    const std::string difference = difference_of(code->function(), embedded);
    if (links_.misfit.empty()) links_.misfit = difference;
    return known->second = difference.empty() ? callee : nullptr;
  }

  void add_link(const Instruction& run, const Stretch& stretch) {
    const std::vector<ptx::Function>& functions = embedding_.module->functions;
    const auto holder =
        std::ranges::lower_bound(functions, stretch.line, {}, &ptx::Function::last_line);
    if (holder == functions.end()) return;
    const auto [first, end] = instructions_on(stretch.line, holder->instructions);
    const Function* given = first != end ? counterpart_of(*holder) : nullptr;
    if (given == nullptr) return;
    Link link{
        &run,
        {std::max<uint64_t>(run.begin, stretch.begin), std::min<uint64_t>(run.end, stretch.end)},
        std::span(given->instructions).subspan(first - holder->instructions.begin(), end - first)};
    const bool is_own = given == &ptx_;
    predict(link, is_own);
    if (link.origins.size() > kOriginLimit ||
        !std::ranges::all_of(link.origins, &Instruction::has_line))
      return;
    const auto has_first_chain = [&](const Instruction& one) {
      return one.chain == link.origins.front().chain;
    };
    // A callee that ptxas inlined has callers that its own locations do not tell.
    link.is_exact = is_own && std::ranges::all_of(link.origins, has_first_chain);
    link.row_fault = fault_of(link, is_own);
    links_.all.push_back(link);
  }

  /// The instructions of one line have one `.loc`.
  void predict(const Link& link, bool is_own) {
    const Instruction& run = *link.instruction;
    std::vector<PredictedRow>& predicted = links_.predicted_rows;
    if (is_own) {
      const std::optional<PredictedRow> row =
          rows_.add(link.range.begin, link.origins.front(), run.chain);
      if (row) predicted.push_back(*row);
    } else if (run.chain != nullptr && link.origins.front().has_line()) {
      if (run.starts_row() && link.range.begin == run.begin) rows_.add_foreign(run.chain);
      predicted.push_back({link.range.begin});
    }
  }

  RowFault fault_of(const Link& link, bool is_own) const {
    const Chain* seen = link.instruction->chain;
    const Chain* truth = link.origins.front().chain;
    if (seen == nullptr || seen->frame.line != truth->frame.line) return RowFault::kOther;
    const bool is_bare = !is_own || cubin_.debug.has_bare_rows || ptx_.debug.has_bare_rows;
    if (is_bare ? same_position(seen->frame, truth->frame) : same_positions(seen, truth))
      return RowFault::kNone;
    if (!is_own) return RowFault::kLineRepeats;
    const PredictedRow& row = links_.predicted_rows.back();
    const Mechanisms faults = row.faults - kMechanismsOfNames;
    const Mechanisms repeats = {Mechanism::kRowOmitted, Mechanism::kCallRowOmitted,
                                Mechanism::kCallShadowed};
    const bool is_predicted =
        is_bare ? same_position(seen->frame, row.chain->frame) : is_as_predicted(*seen, row, false);
    if (!is_predicted || !(faults - repeats).is_empty()) return RowFault::kOther;
    // With no fault, PTX could not say how often the call of a recursive template repeats.
    return faults.is_empty() ? RowFault::kNone : RowFault::kLineRepeats;
  }

  const Function& cubin_;
  const Function& ptx_;
  const Embedding& embedding_;
  const CalleeFinder& find_;
  Links& links_;
  PtxasRows rows_;
  std::map<const ptx::Function*, const Function*> callees_;
};

}  // namespace

std::string_view embedded_target(const Function& cubin) {
  const ptx::Module* module = embedding_of(cubin).module;
  if (module == nullptr) return {};
  return module->target;
}

bool is_assembled_from(const Function& cubin, const Function& ptx) {
  const ptx::Function* embedded = embedding_of(cubin).function;
  const auto* given = code_as<PtxCode>(ptx);
  return embedded != nullptr && given != nullptr &&
         difference_of(given->function(), *embedded).empty();
}

std::string register_outline(const Function& function) {
  if (const ptx::Function* code = ptx_of(function)) return ptx::register_outline(*code);
  const auto* ir = code_as<llvm_ir::IrCode>(function);
  return ir != nullptr ? ir->outline() + join(ir->instructions, " ", &llvm_ir::Instruction::result)
                       : "";
}

std::optional<size_t> hash_of_ptx(const Function& function) {
  const ptx::Function* code = ptx_of(function);
  if (code == nullptr) return std::nullopt;
  size_t hash = 0;
  for (const ptx::Instruction& one : code->instructions) hash = hash * 31 + ptx::hash_of(one);
  return hash;
}

Links link_to_ptx(const Function& cubin, const Function& ptx, const CalleeFinder& find) {
  const PtxCode& given = *code_as<PtxCode>(ptx);
  if (!given.module().embeds_whole) {
    return {.obstacle =
                "the PTX has a line marker, or a .loc or .file that has no line to itself, "
                "so ptxas does not embed it as it is"};
  }
  const Embedding embedding = embedding_of(cubin);
  if (embedding.function == nullptr) return {.obstacle = "the cubin does not embed its PTX"};
  const std::string& target = embedding.module->target;
  if (without_arch_suffix(target) != without_arch_suffix(given.module().target)) {
    return {.misfit = fmt::format("the cubin was assembled from PTX for {}, and this is for {}",
                                  target, given.module().target)};
  }
  Links links{.misfit = difference_of(given.function(), *embedding.function)};
  if (links.misfit.empty()) CubinLinker(cubin, ptx, embedding, find, links).link();
  return links;
}

}  // namespace plumbline
