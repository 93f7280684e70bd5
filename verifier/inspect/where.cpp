#include "inspect/where.h"

#include <algorithm>
#include <array>
#include <set>

#include "gate/stages.h"
#include "readers/read_file.h"
#include "rules/baseline.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kExcerptLimit = 100;

std::vector<Artifact> read_stage(const std::string& path, Stage stage,
                                 const std::string& arch = "") {
  std::vector<Artifact> artifacts = read_selected(
      path, {.jobs = 0}, arch.empty() ? std::vector<std::string>() : std::vector{arch});
  const Stage first = artifacts.front().stage;
  std::erase_if(artifacts, [&](const Artifact& artifact) { return artifact.stage != stage; });
  if (artifacts.empty()) fail("{}: it is {}, not {}", path, to_string(first), to_string(stage));
  std::vector<std::string> archs;
  for (const Artifact& artifact : artifacts) add_once(archs, artifact.arch);
  if (archs.size() > 1)
    fail("{}: it has code for {}; choose one with --arch", path, join(archs, ", "));
  return artifacts;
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

Locator::Locator(const std::string& file, const std::string& arch, const std::string& bytecode,
                 std::string source_root)
    : cubins_(read_stage(file, Stage::kCubin, arch)), sources_(std::move(source_root)) {
  if (!bytecode.empty()) bytecode_ = std::move(read_stage(bytecode, Stage::kBytecode).front());
}

Locator::Answer Locator::locate(const Address& address) {
  const Function& named = function_named(cubins_, address.function);
  const Artifact& cubin = *std::ranges::find_if(cubins_, [&](const Artifact& each) {
    return std::ranges::any_of(each.functions, [&](const Function& one) { return &one == &named; });
  });
  const uint64_t place = named.begin + std::min<uint64_t>(address.offset, UINT32_MAX);
  const Function& function = innermost_at(cubin, named, place);
  if (place >= std::max(named.end, function.end))
    fail("{} ends before +{:#x}", named.symbol, address.offset);
  const auto site = std::ranges::find_if(
      function.sites, [&](const Site& each) { return each.begin <= place && place < each.end; });
  const bool has_site = site != function.sites.end();

  std::string heading = fmt::format("{}+{:#x}", named.symbol, address.offset);
  if (&function != &named) heading += ", in " + function.symbol;
  if (has_site && site->kind != SiteKind::kOther)
    heading += fmt::format(", a {}", to_string(site->kind));
  // A routine of the assembler's own inherits a row that says nothing of it.
  if (!has_site || site->chain == nullptr || function.mode == Mode::kNone) {
    return {printable(heading) + "\n  no location\n"};
  }
  std::vector<Chain> chains = fitting_chains(function, *site);
  if (chains.empty()) chains = possible_chains(function, *site);
  std::string text = printable(heading) + '\n';
  for (const Chain& chain : chains)
    text += chain_text(&chain == chains.data() ? "at" : "or", chain);
  return {text + operation_text(cubin, function, *site), true};
}

std::vector<Address> Locator::traps() const {
  std::vector<Address> found;
  std::set<std::string_view> symbols;
  for (const Artifact& cubin : cubins_) {
    for (const Function& function : cubin.functions) {
      if (!symbols.insert(function.symbol).second) continue;
      for (const Site* site : effect_instructions(function, SiteKind::kTrap)) {
        for (uint64_t place = site->begin; place < site->end; place += kInstructionSize) {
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

/// What the cubin's operation map says. With the bytecode that is the truth, where a row may not
/// be.
std::string Locator::operation_text(const Artifact& cubin, const Function& function,
                                    const Site& site) {
  if (!site.mapped_operation) return "";
  const std::string heading =
      printable("  made for " + function.mapped_operations[*site.mapped_operation]);
  if (!bytecode_) return heading + '\n';
  const std::array<const Artifact*, 2> artifacts = {&*bytecode_, &cubin};
  const Function* earlier = Stages(artifacts, {}).earlier(cubin, function);
  if (earlier == nullptr) fail("{} has no kernel {}", bytecode_->path, function.symbol);
  const Baseline baseline(*earlier, function);
  const Site* operation = baseline.mapped_operation(site);
  if (operation == nullptr) fail("{} was not assembled from {}", function.symbol, bytecode_->path);
  return heading + '\n' + (operation->chain != nullptr ? chain_text("at", *operation->chain) : "");
}

}  // namespace plumbline
