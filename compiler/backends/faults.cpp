#include "backends/faults.h"

#include <algorithm>
#include <array>
#include <utility>

#include "backends/variable_faults.h"
#include "support/text.h"

namespace plumbline::compiler {
namespace {

using tileir::Role;
using Subprograms = std::vector<CallSubprogram>;

void put_constants_on_header(Located& site) {
  if (site.operation != nullptr && site.operation->name == "constant")
    site.chain.front().position = {1, 1};
}

void make_fallback_late(Located& site) {
  if (site.operation == nullptr || site.chain.empty()) return;
  CallFrame& frame = site.chain.front();
  if (frame.position == site.subprograms->at(frame.call).definition) frame.position.line += 3;
}

void use_kernel_file(Subprograms& subprograms) {
  for (CallSubprogram& each : subprograms) each.path = subprograms.front().path;
}

void drop_callers(Located& site) {
  if (site.chain.size() > 1) site.chain.resize(1);
}

void drop_middle_frame(Located& site) {
  if (site.chain.size() > 2) site.chain.erase(site.chain.begin() + 1);
}

void flatten_helpers(Located& site) {
  if (site.chain.size() > 1) site.chain = {site.chain.back()};
}

void swap_callee_and_caller(Located& site) {
  std::ranges::reverse(site.chain);
}

void share_linkage_name(Subprograms& subprograms) {
  for (CallSubprogram& each : std::span(subprograms).subspan(1)) each.linkage_name = "helper";
}

void mangle_entry(Subprograms& subprograms) {
  subprograms.front().linkage_name += "_impl";
}

void count_lines_from_zero(Located& site) {
  for (CallFrame& frame : site.chain) --frame.position.line;
}

void count_columns_from_zero(Located& site) {
  for (CallFrame& frame : site.chain) --frame.position.column;
}

void define_a_line_early(Subprograms& subprograms) {
  for (CallSubprogram& each : subprograms) --each.definition.line;
}

void unlocate_effects(Located& site) {
  if (site.operation != nullptr && site.operation->role >= Role::kStore &&
      site.operation->role <= Role::kPrint) {
    site.chain.clear();
  }
}

/// In the one pass that runs at every level, as if it rebuilt what it gives a token.
void lose_locations(std::string_view pass, Program& program) {
  if (pass != "memory-order") return;
  tileir::walk(program.kernel().body, [](tileir::Operation& operation) {
    if (operation.spec->name.ends_with("_tko")) operation.location = tileir::kUnknownLocation;
  });
}

using Signature = std::vector<loops::DebugType>;

void leave_slot(loops::Function& kernel, const Signature& with_slot) {
  kernel.signature = with_slot;
}

void erase_slot(loops::Function& kernel, const Signature& with_slot) {
  if (with_slot.size() > 1) kernel.signature.assign(with_slot.begin() + 1, with_slot.end());
}

void merge_as_warning(LlvmOptions& options) {
  options.version_merge = kMergeAsWarning;
}

void omit_version_flag(LlvmOptions& options) {
  options.version_merge.reset();
}

/// As if only the first line of a statement had a known place, and the others were given "none".
void zero_repeated_lines(std::string& text) {
  std::string_view previous;
  text = join(split(text, '\n'), "\n", [&](std::string_view line) {
    return line.starts_with("#line") && std::exchange(previous, line) == line ? "#line 0" : line;
  });
}

constexpr std::string_view kFullLlvm = "--debug full, and an output that is made of LLVM IR";
constexpr std::string_view kHelper = "a call of a helper";

constexpr auto kFaults = std::to_array<Fault>({
    {"constants-on-header", "constants are on the first line of their module", "a constant",
     put_constants_on_header},
    {"late-fallback", "generated code is three lines below its function's definition", "",
     make_fallback_late},
    {"kernel-file", "a helper's line has the kernel's file", "a call of a helper in another file",
     nullptr, use_kernel_file},
    {"callers-dropped", "a helper's code has no callers", kHelper, drop_callers},
    {"middle-frame-dropped", "a nested helper's code lacks its direct caller",
     "a helper that calls another", drop_middle_frame},
    {"callee-caller-swapped", "each call site has its callee and caller swapped", kHelper,
     swap_callee_and_caller},
    {"shared-linkage-name", "all helpers have one linkage name", kHelper, nullptr,
     share_linkage_name},
    {"lines-from-zero", "lines count from 0", "", count_lines_from_zero, define_a_line_early},
    {"unlocated-effect", "stores, atomics, asserts and prints have no location",
     "a store, atomic, assert or print", unlocate_effects},
    {"pass-loses-locations", "a pass forgets the locations of the operations that it rebuilds",
     "a memory operation", nullptr, nullptr, lose_locations},
    {"helpers-flattened", "a helper's code is charged to the kernel's line that calls it", kHelper,
     flatten_helpers},
    {"columns-from-zero", "columns count from 0", "", count_columns_from_zero},
    {"definition-on-decorator", "a function is defined on the line above its def", "", nullptr,
     define_a_line_early},
    {"entry-linkage-name", "the kernel's linkage name is not its symbol", "", nullptr,
     mangle_entry},
    {.name = "slot-in-signature",
     .description = "the type of the result's slot is left in the kernel's debug signature",
     .needs = kFullLlvm,
     .edit_kernel = leave_slot},
    {.name = "parameter-as-return-type",
     .description = "the first parameter's type is the kernel's return type",
     .needs = kFullLlvm,
     .edit_kernel = erase_slot},
    {.name = "version-merges-as-warning",
     .description = "Debug Info Version merges as Warning in a module for NVVM",
     .needs = "an output that is made of NVVM IR",
     .edit_llvm = merge_as_warning},
    {.name = "no-version-flag",
     .description = "there is no Debug Info Version",
     .needs = "an output that is made of LLVM IR",
     .edit_llvm = omit_version_flag},
    {.name = "line-zero",
     .description = "a source line's later lines of C++ have #line 0",
     .needs = "--emit cuda",
     .edit_cuda = zero_repeated_lines},
    {.name = "member-offset",
     .description = "two members of a struct have each other's offset",
     .needs = "full-mode LLVM IR, and a tuple or dataclass whose first two members have one size",
     .edit_variables = swap_member_offsets},
    {.name = "integer-as-float",
     .description = "a local integer has the encoding of a float",
     .needs = "full-mode LLVM IR, and a local of int32",
     .edit_variables = describe_integer_as_float},
    {.name = "local-in-caller",
     .description = "a helper's local is in the scope of its caller",
     .needs = "full-mode LLVM IR, and a helper with a local",
     .edit_variables = move_local_to_caller},
    {.name = "stale-location",
     .description = "a local keeps its first value",
     .needs = "full-mode LLVM IR, and a scalar local that is assigned twice",
     .edit_variables = keep_first_value},
    {.name = "registers-swapped",
     .description = "two locals are in each other's register",
     .needs = "full-mode LLVM IR, and two scalar locals of one type",
     .edit_variables = swap_homes},
    {.name = "local-dropped",
     .description = "a local is not described",
     .needs = "full-mode LLVM IR, and a scalar local",
     .edit_variables = drop_local},
    {.name = "pointer-to-shared",
     .description = "an array's pointer has the address class of shared memory",
     .needs = "full-mode LLVM IR, and an array",
     .edit_variables = point_to_shared_memory},
});

}  // namespace

std::span<const Fault> faults() {
  return kFaults;
}

const Fault& fault_named(std::string_view name) {
  const auto* found = std::ranges::find(kFaults, name, &Fault::name);
  if (found == kFaults.end()) fail("there is no fault '{}'; `plumbc faults` lists them", name);
  return *found;
}

}  // namespace plumbline::compiler
