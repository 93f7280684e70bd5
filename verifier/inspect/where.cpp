#include "inspect/where.h"

#include <algorithm>
#include <set>

#include "inspect/function_names.h"
#include "model/compare.h"
#include "readers/read_file.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kExcerptLimit = 100;

std::vector<Artifact> read_all(const std::vector<std::string>& files, const std::string& arch) {
  std::vector<Artifact> artifacts;
  const auto archs = arch.empty() ? std::vector<std::string>() : std::vector{arch};
  for (const std::string& path : files)
    std::ranges::move(read_selected(path, {.jobs = 0}, archs), std::back_inserter(artifacts));
  return artifacts;
}

std::vector<const Artifact*> pointers_to(const std::vector<Artifact>& artifacts) {
  std::vector<const Artifact*> pointers;
  pointers.reserve(artifacts.size());
  for (const Artifact& artifact : artifacts) pointers.push_back(&artifact);
  return pointers;
}

std::vector<Chain> shown_chains(const Function& function, const Instruction& instruction) {
  const std::vector<Chain> chains = fitting_chains(function, instruction);
  return chains.empty() ? possible_chains(function, instruction) : chains;
}

std::string heading_of(const Function& function, const Instruction& instruction, Range part) {
  const Capabilities can = capabilities(function);
  if (can.operations)
    return fmt::format("{}, operation {}, {}", function.symbol, instruction.index, instruction.op);
  if (can.text_lines)
    return fmt::format("{}, line {}, {}", function.symbol, part.begin, instruction.op);
  const bool is_effect = instruction.kind != InstructionKind::kOther;
  return fmt::format("{}+{:#x}, {}", function.symbol, part.begin - function.begin,
                     is_effect
                         ? fmt::format("a {}", to_string(instruction.kind))
                         : counted((part.end - part.begin) / kInstructionSize, "instruction"));
}

/// An assembler appends routines to a kernel's section, and a tool may count from either.
const Function& innermost_at(const Artifact& cubin, const Function& named, uint64_t place) {
  const Function* innermost = &named;
  for (const Function& each : cubin.functions) {
    if (each.section == named.section && each.begin > innermost->begin && each.begin <= place)
      innermost = &each;
  }
  return *innermost;
}

}  // namespace

Locator::Locator(const std::vector<std::string>& files, const std::string& arch,
                 std::string source_root)
    : artifacts_(read_all(files, arch)),
      stages_(pointers_to(artifacts_), {}),
      sources_(std::move(source_root)) {
  const Stage last = std::ranges::max_element(artifacts_, {}, &Artifact::stage)->stage;
  std::vector<std::string> archs;
  for (const Artifact& artifact : artifacts_) {
    if (artifact.stage != last && artifact.member.empty()) earlier_file_ = &artifact;
    if (artifact.stage != last) continue;
    subjects_.push_back(&artifact);
    add_once(archs, artifact.arch);
  }
  if (archs.size() > 1)
    fail("{}: it has code for {}; choose one with --arch", subjects_.back()->path,
         join(archs, ", "));
}

void Locator::require_cubins() const {
  const Artifact& first = *subjects_.front();
  if (!capabilities(first).addresses)
    fail("{}: it is {}, not cubin", first.path, to_string(first.stage));
}

const Ancestry& Locator::ancestry_of(const Function& function) {
  const Ancestry& ancestry = ancestries_.try_emplace(&function, stages_, function).first->second;
  if (earlier_file_ != nullptr && function.is_kernel && !ancestry.has_earlier_stage())
    fail("{} has no kernel {}", earlier_file_->path, function.symbol);
  return ancestry;
}

Locator::Answer Locator::locate(const Address& address) {
  require_cubins();
  const Function& named = function_at(subjects_, address);
  const uint64_t place = named.begin + std::min<uint64_t>(address.offset, UINT32_MAX);
  const Function& function = innermost_at(stages_.owner(named), named, place);
  if (place >= std::max(named.end, function.end))
    fail("{} ends before +{:#x}", named.symbol, address.offset);
  const Instruction* instruction = instruction_at(function, place);
  const bool has_instruction = instruction != nullptr;

  std::string heading = fmt::format("{}+{:#x}", named.symbol, address.offset);
  if (&function != &named) heading += ", in " + function.symbol;
  if (has_instruction && instruction->kind != InstructionKind::kOther)
    heading += fmt::format(", a {}", to_string(instruction->kind));
  // A routine of the assembler's own inherits a row that says nothing of it.
  if (!has_instruction || instruction->chain == nullptr || function.debug.mode == Mode::kNone) {
    return {printable(heading) + "\n  no location\n"};
  }
  return {printable(heading) + '\n' + chains_text(function, *instruction, place), true};
}

bool Locator::can_place(const Address& address) const {
  return functions_at(subjects_, address).size() == 1;
}

Locator::Answer Locator::list(const SourceLine& source) {
  std::string text;
  for (const Artifact* artifact : subjects_) {
    for (const Function& function : artifact->functions) {
      if (function.debug.mode != Mode::kNone) text += list_in(function, source);
    }
  }
  if (!text.empty()) return {text, true};
  return {printable(fmt::format("{}:{}", source.file, source.line)) + "\n  no code\n"};
}

std::string Locator::list_in(const Function& function, const SourceLine& source) {
  const Ancestry& ancestry = ancestries_.try_emplace(&function, stages_, function).first->second;
  const uint64_t step = capabilities(function).addresses ? kInstructionSize : 1;
  std::string text;
  for (const Instruction& instruction : function.instructions) {
    const auto truth_at = [&](uint64_t place) {
      const Instruction* origin = ancestry.origins_of(instruction, place).earliest();
      return origin != nullptr ? origin->chain : nullptr;
    };
    const bool is_there =
        std::ranges::any_of(shown_chains(function, instruction),
                            [&](const Chain& chain) { return has_frame_on(&chain, source); });
    // One part for each true chain.
    Range part{instruction.begin, instruction.begin};
    do {
      const Chain* truth = truth_at(part.begin = part.end);
      for (part.end += step; part.end < instruction.end && truth_at(part.end) == truth;)
        part.end += step;
      if (is_there || has_frame_on(truth, source))
        text += printable(heading_of(function, instruction, part)) + '\n' +
                chains_text(function, instruction, part.begin);
    } while (part.end < instruction.end);
  }
  return text;
}

std::vector<Address> Locator::traps() const {
  require_cubins();
  std::vector<Address> found;
  std::set<std::string_view> symbols;
  for (const Artifact* cubin : subjects_) {
    for (const Function& function : cubin->functions) {
      if (!symbols.insert(function.symbol).second) continue;
      for (const Instruction* instruction : effect_instructions(function, InstructionKind::kTrap)) {
        for (uint64_t place = instruction->begin; place < instruction->end;
             place += kInstructionSize) {
          found.push_back({function.symbol, place - function.begin});
        }
      }
    }
  }
  return found;
}

std::string Locator::chain_text(std::string_view label, const Chain& chain) {
  std::string text;
  for (const Frame* frame : frames_of(&chain)) {
    const SourceFile* source = sources_.find(frame->file->normal);
    const std::string_view line =
        source != nullptr ? trim(source->line(frame->line).value_or("")) : "";
    const std::string row = fmt::format(
        "  {:<4} {} {}:{}{}", text.empty() ? label : "from",
        frame->subprogram != nullptr ? frame->subprogram->name : "?", frame->file->normal,
        frame->line, line.empty() ? "" : " | " + abbreviate(line, kExcerptLimit));
    text += printable(row) + '\n';
  }
  return text;
}

std::string Locator::chains_text(const Function& function, const Instruction& instruction,
                                 uint64_t place) {
  std::string text;
  for (const Chain& chain : shown_chains(function, instruction))
    text += chain_text(text.empty() ? "at" : "or", chain);
  const Ancestry::Origins origins = ancestry_of(function).origins_of(instruction, place);
  if (const Instruction* ptx = origins.in_ptx)
    text +=
        printable(fmt::format("  made from {} on line {} of the PTX", ptx->op, ptx->begin)) + '\n';
  std::string_view operation = origins.in_ir != nullptr ? origins.in_ir->op : "";
  if (const std::optional<uint32_t> mapped = instruction.mapped_operation();
      mapped && operation.empty())
    operation = function.code->listed_operations()[*mapped];
  if (!operation.empty()) text += printable(fmt::format("  made for {}", operation)) + '\n';
  // A container's own PTX was not asked about, so it speaks only where it knows better.
  const Chain* truth = origins.earliest() != nullptr ? origins.earliest()->chain : nullptr;
  if (truth != nullptr && (earlier_file_ != nullptr || !same_positions(truth, instruction.chain)))
    text += chain_text("at", *truth);
  return text;
}

}  // namespace plumbline
