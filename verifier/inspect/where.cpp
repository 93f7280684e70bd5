#include "inspect/where.h"

#include <algorithm>
#include <array>

#include "gate/stages.h"
#include "readers/read_artifact.h"
#include "rules/baseline.h"
#include "support/error.h"
#include "support/text.h"

namespace plumbline {
namespace {

constexpr size_t kExcerptLimit = 100;

Artifact read_stage(const std::string& path, Stage stage) {
  Artifact artifact = read_artifact(path, {});
  if (artifact.stage != stage)
    fail("{}: it is {}, not {}", path, to_string(artifact.stage), to_string(stage));
  return artifact;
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

Locator::Locator(const std::string& cubin, const std::string& bytecode, std::string source_root)
    : cubin_(read_stage(cubin, Stage::kCubin)), sources_(std::move(source_root)) {
  if (!bytecode.empty()) bytecode_ = read_stage(bytecode, Stage::kBytecode);
}

Locator::Answer Locator::locate(const Address& address) {
  const Function& named = function_named(cubin_, address.function);
  const uint64_t place = named.begin + std::min<uint64_t>(address.offset, UINT32_MAX);
  const Function& function = innermost_at(cubin_, named, place);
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
  return {text + operation_text(function, *site), true};
}

std::vector<Address> Locator::traps() const {
  std::vector<Address> found;
  for (const Function& function : cubin_.functions) {
    for (const Site* site : effect_instructions(function, SiteKind::kTrap)) {
      for (uint64_t place = site->begin; place < site->end; place += kInstructionSize) {
        found.push_back({function.symbol, place - function.begin});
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
std::string Locator::operation_text(const Function& function, const Site& site) {
  if (!site.mapped_operation) return "";
  const std::string heading =
      printable("  made for " + function.mapped_operations[*site.mapped_operation]);
  if (!bytecode_) return heading + '\n';
  const std::array<const Artifact*, 2> artifacts = {&*bytecode_, &cubin_};
  const Function* earlier = Stages(artifacts, {}).earlier(cubin_, function);
  if (earlier == nullptr) fail("{} has no kernel {}", bytecode_->path, function.symbol);
  const Baseline baseline(*earlier, function);
  const Site* operation = baseline.mapped_operation(site);
  if (operation == nullptr) fail("{} was not assembled from {}", function.symbol, bytecode_->path);
  return heading + '\n' + (operation->chain != nullptr ? chain_text("at", *operation->chain) : "");
}

}  // namespace plumbline
