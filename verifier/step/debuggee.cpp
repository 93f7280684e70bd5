#include "step/debuggee.h"

#include <algorithm>
#include <set>

#include "links/links.h"
#include "model/availability.h"
#include "model/compare.h"
#include "ptx/flow.h"
#include "readers/cubin/machine_code.h"
#include "readers/cubin/opcodes.h"
#include "readers/ptx/ptx_code.h"
#include "support/text.h"

namespace plumbline::step {
namespace {

/// Null past the end of the code.
const Instruction* instruction_at(const Function& function, uint64_t place) {
  const auto found = std::ranges::upper_bound(function.instructions, place, {}, &Instruction::end);
  return found != function.instructions.end() ? &*found : nullptr;
}

std::optional<uint32_t> call_at(const Function& function, uint64_t place) {
  const std::vector<size_t> calls = function.debug.call_index.overlapping({place, place + 1});
  return calls.empty() ? std::nullopt : std::optional<uint32_t>(calls.back());
}

/// How many instructions set up the frame and its parameters.
size_t prologue_of(const Function& function) {
  const std::vector<Instruction>& code = function.instructions;
  const auto is_heading = [&](const Instruction& one) {
    return !one.has_line() ||
           (code.front().has_line() && same_position(one.chain->frame, code.front().chain->frame));
  };
  // tileiras and hand-written code may start right on a statement.
  if (code.empty() || (code.front().has_line() && code.front().chain->frame.column > 0U &&
                       code.front().chain->frame.line != function.debug.subprogram->line))
    return 0;
  const auto on_heading = [&](const Instruction& one) {
    return is_heading(one) || (one.chain->frame.line == function.debug.subprogram->line &&
                               !call_at(function, one.begin));
  };
  auto end = std::ranges::find_if_not(code, on_heading);
  // A function of one line has only its first row for that.
  if (end == code.end()) end = std::ranges::find_if_not(code, is_heading);
  return end == code.end() ? 0 : end - code.begin();
}

/// Whether the line has nothing but jumps to the next instruction, from `first` on.
bool only_jumps(const Function& ptx, size_t first) {
  const ptx::Function& code = code_as<PtxCode>(ptx)->function();
  const uint32_t line = ptx.instructions[first].chain->frame.line;
  for (size_t index = first; index < code.instructions.size(); ++index) {
    if (!ptx.instructions[index].has_line() || ptx.instructions[index].chain->frame.line != line)
      break;
    if (code.instructions[index].mnemonic->text != "bra.uni" ||
        !ptx::jumps_to(code, index, index + 1))
      return false;
  }
  return true;
}

/// It has the first machine code of the instructions that follow each other on the line.
Breakpoint breakpoint_at(const DebuggedFunction& function, size_t first) {
  const std::vector<Instruction>& code = function.ptx->instructions;
  const Frame& row = code[first].chain->frame;
  Breakpoint breakpoint{row.file, row.line};
  const std::optional<uint32_t> call = call_at(*function.ptx, code[first].begin);
  std::optional<uint64_t>& lowest = breakpoint.address;
  for (size_t index = first; index < function.addresses.size(); ++index) {
    if (!code[index].has_line()) continue;
    const bool is_same_line = same_file(code[index].chain->frame, row) &&
                              code[index].chain->frame.line == row.line &&
                              call_at(*function.ptx, code[index].begin) == call;
    if (!is_same_line && lowest) break;
    const Range range = function.addresses[index];
    if (!is_same_line || range.is_empty() || range.begin >= lowest.value_or(UINT64_MAX)) continue;
    lowest = range.begin;
    breakpoint.origin = code[index].begin;
  }
  const Instruction* run = lowest ? instruction_at(*function.cubin, *lowest) : nullptr;
  if (run == nullptr || !run->has_line() || run->chain->frame.line != row.line) lowest.reset();
  breakpoint.only_jumps = function.cubin != nullptr && !lowest && only_jumps(*function.ptx, first);
  return breakpoint;
}

void add_breakpoints(DebuggedFunction& function) {
  const Function& ptx = *function.ptx;
  function.has_breakpoint.resize(ptx.instructions.size() + 1);
  if (ptx.debug.mode != Mode::kFull) return;
  std::set<std::tuple<const SourcePath*, uint32_t, std::optional<uint32_t>>> seen;
  const Subprogram& own = *ptx.debug.subprogram;
  for (size_t index = prologue_of(ptx); index < ptx.instructions.size(); ++index) {
    const Instruction& one = ptx.instructions[index];
    if (!one.has_line()) continue;
    const Frame& row = one.chain->frame;
    const bool is_first = seen.empty();
    const std::optional<uint32_t> call = call_at(ptx, one.begin);
    if (!seen.emplace(row.file, row.line, call).second) continue;
    if (call) function.calls_on_line[{row.file, row.line}].push_back(*call);
    const Breakpoint breakpoint = breakpoint_at(function, index);
    if (is_first && own.file != nullptr && seen.emplace(own.file, own.line, std::nullopt).second)
      function.breakpoints.emplace(
          index, Breakpoint{own.file, own.line, true, breakpoint.address, breakpoint.origin});
    function.breakpoints.emplace(index, breakpoint);
    function.has_breakpoint[index] = true;
  }
}

}  // namespace

uint64_t DebuggedFunction::address_of(uint32_t instruction) const {
  const auto rest = std::span(addresses).subspan(std::min<size_t>(instruction, addresses.size()));
  const auto own = std::ranges::find_if(rest, [](Range range) { return !range.is_empty(); });
  if (own == rest.end()) return cubin->begin;
  const std::vector<uint16_t>& opcodes = code_as<cubin::MachineCode>(*cubin)->opcodes;
  for (uint64_t address = own->end; own == rest.begin() && address > own->begin;) {
    address -= kInstructionSize;
    const size_t index = (address - cubin->begin) / kInstructionSize;
    if (index < opcodes.size() && cubin::leaves_function(opcodes[index])) return address;
  }
  return own->begin;
}

const Function& find_kernel(const Stages& stages, Stage stage, const std::string& name) {
  std::vector<const Function*> found;
  for (const Artifact* artifact : stages.artifacts()) {
    for (const Function& function : artifact->functions) {
      if (artifact->stage == stage && function.is_kernel &&
          (name.empty() || function.is_named(name)))
        found.push_back(&function);
    }
  }
  const std::string files = abbreviate(join(stages.artifacts(), ", ", &Artifact::name), 400);
  if (found.empty())
    fail("{}: no {} has {}", files, noun_of(stage),
         name.empty() ? "a kernel" : "the kernel \"" + name + '"');
  if (found.size() > 1) {
    fail("{}: {} could be meant; give one build, or choose with --kernel and --arch: {}", files,
         counted(found.size(), "kernel"), abbreviate(join(found, ", ", &Function::symbol), 400));
  }
  return *found.front();
}

std::vector<SourceFrame> frames_at(const Function& function, uint64_t place) {
  const Instruction* instruction = instruction_at(function, place);
  const Chain* row = instruction != nullptr ? instruction->chain : nullptr;
  std::vector<SourceFrame> frames;
  if (!function.debug.has_bare_rows) {
    for (const Frame* frame : frames_of(row))
      frames.push_back({&function, place, std::nullopt, *frame});
    if (!frames.empty()) return frames;
  }
  Frame position = row != nullptr ? row->frame : Frame();
  for (std::optional<uint32_t> scope = call_at(function, place); scope;
       scope = function.debug.scopes[*scope].parent) {
    const Scope& call = function.debug.scopes[*scope];
    if (!call.is_inlined_call()) continue;
    position.subprogram = call.callee;
    frames.push_back({&function, place, scope, position});
    position = call.call_path->frame;
  }
  position.subprogram = function.debug.subprogram;
  frames.push_back({&function, place, std::nullopt, position});
  return frames;
}

Debuggee::Debuggee(const Stages& stages, const std::string& kernel)
    : stages_(stages), kernel_(&find_kernel(stages, Stage::kPtx, kernel)) {
  if (kernel_->debug.mode != Mode::kFull) {
    fail(
        "{}: the kernel is not in full mode, and so has no variables; build it with -G or "
        "debug=True",
        ptx().name());
  }
  for (const Artifact* artifact : stages.artifacts()) {
    if (artifact->stage != Stage::kPtx || artifact->arch != ptx().arch) continue;
    for (const Function& function : artifact->functions) {
      const PtxCode& code = *code_as<PtxCode>(function);
      add_once(modules_, &code.module());
      functions_[&code.function()].ptx = &function;
    }
  }
  find_cubin();
}

void Debuggee::find_cubin() {
  const auto is_cubin = [](const Artifact* one) { return one->stage == Stage::kCubin; };
  if (std::ranges::none_of(stages_.artifacts(), is_cubin)) return;
  cubin_ = &stages_.owner(find_kernel(stages_, Stage::kCubin, kernel_->symbol));
  std::map<std::string, const Function*> by_symbol;
  for (const Function& function : cubin_->functions) by_symbol.emplace(function.symbol, &function);
  for (auto& [code, function] : functions_) {
    if (const auto found = by_symbol.find(function.ptx->symbol); found != by_symbol.end())
      function.cubin = found->second;
  }
}

void Debuggee::link(DebuggedFunction& function) const {
  if (function.ptx->debug.mode == Mode::kFull && function.cubin->debug.mode != Mode::kFull)
    fail("{}: it is not in full mode; assemble it with -g", cubin_->name());
  const Links links =
      link_to_ptx(*function.cubin, *function.ptx,
                  [](const Function&, std::string_view) -> const Function* { return nullptr; });
  if (function.ptx->debug.mode == Mode::kFull && (!links.misfit.empty() || !links.obstacle.empty()))
    fail("{}: {}", cubin_->name(), links.misfit + links.obstacle);
  function.addresses.resize(function.ptx->instructions.size());
  for (const Link& link : links.all) {
    Range& range = function.addresses[link.origins.front().index];
    range = {range.is_empty() ? link.range.begin : range.begin, link.range.end};
  }
}

const DebuggedFunction& Debuggee::function(const interpreter::Routine& routine) {
  DebuggedFunction& function = functions_.at(routine.function);
  if (!function.has_breakpoint.empty()) return function;
  if (function.cubin != nullptr) link(function);
  add_breakpoints(function);
  for (const auto& [index, breakpoint] : function.breakpoints) {
    if (function.ptx->instructions[index].lines_into_assembly() != 0)
      lines_in_assembly_.emplace(breakpoint.line, breakpoint.file);
  }
  return function;
}

std::vector<SourceFrame> Debuggee::backtrace(const interpreter::Thread& thread, Stage stage,
                                             std::optional<uint64_t> address) {
  std::vector<SourceFrame> all;
  for (size_t depth = thread.frames().size(); depth-- > 0;) {
    const interpreter::CallFrame& machine = thread.frames()[depth];
    const DebuggedFunction& own = stage == Stage::kCubin ? function(*machine.routine)
                                                         : functions_.at(machine.routine->function);
    const std::vector<Instruction>& code = own.ptx->instructions;
    const std::vector<SourceFrame> frames =
        stage == Stage::kCubin && own.cubin != nullptr
            ? frames_at(*own.cubin, all.empty() && address ? *address : own.address_of(machine.at))
            : frames_at(*own.ptx, machine.at < code.size() ? code[machine.at].begin : own.ptx->end);
    // A routine of the toolkit, such as `__assert_fail`, has no source to show.
    if (own.ptx->debug.mode == Mode::kNone && depth > 0 && frames.front().position.file == nullptr)
      continue;
    for (const SourceFrame& frame : frames) all.emplace_back(frame).machine = &machine;
  }
  return all;
}

std::string Debuggee::outline_of_run() const {
  std::multiset<std::string> outlines;
  for (const auto& [code, function] : functions_) {
    if (!function.has_breakpoint.empty()) outlines.insert(register_outline(*function.ptx));
  }
  return join(outlines, "\n");
}

bool Debuggee::stops_in_assembly(std::string_view path, uint32_t line) const {
  const auto [first, end] = lines_in_assembly_.equal_range(line);
  return std::any_of(first, end, [&](const auto& one) {
    return share_trailing_components(path, one.second->normal);
  });
}

const SourcePath* Debuggee::find_source(std::string_view path) const {
  for (const auto& [code, function] : functions_) {
    for (const Row& row : function.ptx->debug.rows) {
      if (row.chain != nullptr && share_trailing_components(path, row.chain->frame.file->normal))
        return row.chain->frame.file;
    }
  }
  return nullptr;
}

std::string Debuggee::short_path_of(const SourcePath& file) {
  std::string& known = short_paths_[&file];
  if (!known.empty()) return known;
  const std::string& whole = file.normal;
  size_t start = whole.size() - base_name(whole).size();
  for (const Artifact* artifact : stages_.artifacts()) {
    for (const std::string& other : artifact->locations.normal_paths()) {
      while (start > 1 && other != whole && share_trailing_components(whole.substr(start), other))
        start = whole.rfind('/', start - 2) + 1;
    }
  }
  return known = whole.substr(start);
}

}  // namespace plumbline::step
