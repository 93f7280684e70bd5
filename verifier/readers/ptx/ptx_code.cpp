#include "readers/ptx/ptx_code.h"

#include <utility>

#include "ptx/effects.h"
#include "ptx/flow.h"
#include "ptx/operands.h"
#include "ptx/parser.h"
#include "support/text.h"

namespace plumbline {
namespace {

bool loads_parameter(const ptx::Mnemonic& mnemonic) {
  return mnemonic.is(ptx::Role::kLoad) && mnemonic.space == ptx::Space::kParam;
}

}  // namespace

PtxFile::PtxFile(SharedBytes bytes)
    : text(std::move(bytes)), module(ptx::parse_module(text.view())) {
  for (const auto& [number, listing] : module.listings) listings.emplace(number, listing);
}

PtxCode::PtxCode(std::shared_ptr<const PtxFile> file, const ptx::Function& function,
                 std::vector<const Chain*> loc_chains)
    : file_(std::move(file)), function_(function), loc_chains_(std::move(loc_chains)) {
  for (const ptx::Loc& loc : function.locs) {
    if (entry_ == nullptr) entry_ = entry_of(loc);
  }
}

std::string_view PtxCode::callee(Index at) const {
  if (!mnemonic(at).is(ptx::Role::kCall)) return {};
  return ptx::effect_of(function_.instructions[at]).callee;
}

bool PtxCode::is_terminator(Index at) const {
  return mnemonic(at).is(ptx::Role::kReturn);
}

bool PtxCode::is_arithmetic(Index at) const {
  return ptx::is_float_arithmetic(mnemonic(at));
}

bool PtxCode::is_generic(Index at) const {
  return ptx::effect_of(function_.instructions[at]).is_generic;
}

size_t PtxCode::work(Index at) const {
  return is_terminator(at) || loads_parameter(mnemonic(at)) ? 0 : 1;
}

ParameterFlow PtxCode::trace_parameters() const {
  ParameterFlow flow;
  for (size_t index = 0; index < function_.parameters.size(); ++index)
    flow.add_source(function_.parameters[index].name, parameter_bit(index));
  for (const ptx::Instruction& instruction : function_.instructions) {
    const ptx::Mnemonic& named = *instruction.mnemonic;
    if (!named.is(ptx::Role::kCompute) && !named.is(ptx::Role::kArithmetic) &&
        !loads_parameter(named))
      continue;
    const std::vector<ptx::Operand> operands = ptx::parse_operands(instruction.operands);
    const std::vector<std::string_view> results =
        operands.empty() ? std::vector<std::string_view>() : operands.front().names();
    // The steps go through the first result, so that wide vectors take linear time.
    for (size_t index = 1; index < operands.size() && !results.empty(); ++index) {
      for (const std::string_view name : operands[index].names()) flow.add_step(name, results[0]);
    }
    for (size_t index = 1; index < results.size(); ++index)
      flow.add_step(results[0], results[index]);
  }
  return flow;
}

ParameterSet PtxCode::address_sources(Index at) const {
  const ParameterFlow& flow = flow_.get([&] { return trace_parameters(); });
  ParameterSet sources = 0;
  for (const ptx::Operand& operand : ptx::parse_operands(function_.instructions[at].operands)) {
    if (operand.kind == ptx::Operand::Kind::kAddress) sources |= flow.sources_of(operand.names());
  }
  return sources;
}

bool PtxCode::is_inline_assembly(Index at) const {
  return function_.instructions[at].assembly != 0;
}

std::string_view PtxCode::assembly_mnemonics(Index at) const {
  if (!is_inline_assembly(at)) return {};
  const auto& pieces = assemblies_.get([&] {
    std::map<uint32_t, std::string> found;
    for (const ptx::Instruction& one : function_.instructions) {
      if (one.assembly != 0) found[one.assembly].append(one.mnemonic->text).push_back(' ');
    }
    return found;
  });
  return pieces.at(function_.instructions[at].assembly);
}

uint32_t PtxCode::lines_into_assembly(Index at) const {
  const ptx::Instruction& instruction = function_.instructions[at];
  if (instruction.locs_before == 0) return 0;
  // A guarded instruction, and the code after the assembly, have the last line that was counted.
  const uint32_t counted = function_.locs[instruction.locs_before - 1].lines_into_assembly;
  return counted != 0 ? std::max(counted, instruction.lines_into_assembly) : 0;
}

const OperationListing::Entry* PtxCode::entry_of(const ptx::Loc& loc) const {
  if (!loc.intermediate) return nullptr;
  const auto listing = file_->listings.find(loc.intermediate->file);
  if (listing == file_->listings.end()) return nullptr;
  return listing->second.entry_at(loc.intermediate->line);
}

std::span<const std::string> PtxCode::listed_operations() const {
  if (entry_ == nullptr) return {};
  return entry_->names;
}

std::optional<uint32_t> PtxCode::mapped_operation(Index at) const {
  const uint32_t locs = function_.instructions[at].locs_before;
  if (entry_ == nullptr || locs == 0) return std::nullopt;
  const ptx::Loc& loc = function_.locs[locs - 1];
  if (!loc.intermediate || entry_of(loc) != entry_) return std::nullopt;
  return entry_->index_of(loc.intermediate->line);
}

const ptx::RegisterFlow& PtxCode::registers() const {
  return registers_.get([&] { return ptx::RegisterFlow(function_); });
}

bool PtxCode::mentions(std::string_view symbol) const {
  return std::ranges::any_of(function_.instructions, [&](const ptx::Instruction& instruction) {
    return instruction.operands.find(symbol) != std::string_view::npos &&
           std::ranges::any_of(
               ptx::parse_operands(instruction.operands),
               [&](const ptx::Operand& one) { return contains(one.names(), symbol); });
  });
}

std::string PtxCode::outline() const {
  std::string text;
  for (const ptx::BasicBlock& block : ptx::flow_graph(function_)) {
    for (Index at = block.first; at < block.end; ++at) {
      if (!function_.instructions[at].guard.empty()) text += '@';
      text.append(mnemonic(at).text).push_back(' ');
    }
    for (const uint32_t next : block.successors) text += '>' + std::to_string(next);
    text += '\n';
  }
  return text;
}

}  // namespace plumbline
