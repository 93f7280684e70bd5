#include "step/unrun_core.h"

#include <algorithm>

#include "ptx/lexer.h"
#include "step/session.h"

namespace plumbline::step {
namespace {

/// The offset in the kernel's section.
uint64_t address_to_stop_at(const Function& kernel, std::string_view text) {
  const size_t plus = text.rfind('+');
  if (const std::optional<uint64_t> offset = plus != std::string_view::npos
                                                 ? ptx::parse_integer(text.substr(plus + 1))
                                                 : std::nullopt) {
    if (!kernel.is_named(text.substr(0, plus)) || *offset >= kernel.end - kernel.begin ||
        *offset % kInstructionSize != 0)
      fail("--break {}: the kernel has no instruction there", text);
    return kernel.begin + *offset;
  }
  const BreakRequest request = read_break(text);
  const auto found = std::ranges::find_if(kernel.instructions, [&](const Instruction& one) {
    return one.has_line() && one.chain->frame.line == request.line &&
           share_trailing_components(request.file, one.chain->frame.file->normal);
  });
  if (request.hit != 1)
    fail("--break {}: without the PTX nothing runs, so there is no later hit", text);
  if (found == kernel.instructions.end())
    fail("--break {}: the kernel has no code on that line", text);
  return found->begin;
}

}  // namespace

bool wants_unrun_core(const StepOptions& options, const Stages& stages) {
  return !options.core.empty() && !options.breakpoint.empty() && options.expect.empty() &&
         options.record.empty() && options.arguments.empty() &&
         std::ranges::count(stages.artifacts(), Stage::kPtx, &Artifact::stage) == 0;
}

void write_unrun_core(const StepOptions& options, const Stages& stages, const std::string& kernel,
                      Listing& listing) {
  const Function& function = find_kernel(stages, Stage::kCubin, kernel);
  const Artifact& cubin = stages.owner(function);
  if (!cubin.member.empty()) fail("--core needs the cubin, as a file of its own");
  const uint64_t address = address_to_stop_at(function, options.breakpoint);
  const CubinFile file(cubin);
  replace_file(options.core, core_file_of(file.state_at(function, address)));
  listing.add_line("in " + chain_text(frames_at(function, address)));
  listing.add_line("No PTX was given, so nothing has run, and the core file has no values.");
}

}  // namespace plumbline::step
