#pragma once

#include <cstring>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "interpreter/machine.h"
#include "ptx/parser.h"

namespace plumbline::interpreter {

/// Each thread runs `body`, and then stores `%d`. The registers `%a`, `%b`, `%c` and `%d` have 64
/// bits,
/// `%p` and `%q` are predicates, and `%out` is the address of 512 bytes of global memory.
struct KernelRun {
  explicit KernelRun(std::string_view body, uint32_t threads = 1, std::string_view before = "") {
    const std::string text = fmt::format(R"(.version 8.4 .target sm_90 .address_size 64 {}
        .entry k(.param .u64 results, .param .u64 scratch) {{
          .reg .b64 %a, %b, %c, %d, %out, %own; .reg .b32 %lane; .reg .pred %p, %q;
          ld.param.u64 %out, [scratch]; mov.u32 %lane, %tid.x;
          {};
          ld.param.u64 %own, [results]; mad.wide.u32 %own, %lane, 8, %own; st.global.b64 [%own], %d;
        }})",
                                         before, body);
    const ptx::Module module = ptx::parse_module(text);
    Program program(std::vector{&module}, {}, 64);
    const Region& results = program.memory().add_global("results", size_t{8} * threads);
    Region& scratch = program.memory().add_global("scratch", 512);
    scratch.assign(scratch.bytes);
    Launch launch{
        .block = {threads, 1, 1}, .parameters = std::string(16, '\0'), .step_limit = 1'000'000};
    std::memcpy(launch.parameters.data(), &results.base, 8);
    std::memcpy(&launch.parameters[8], &scratch.base, 8);
    Machine machine(program, *program.find(&module, "k"), launch);
    failure = machine.run(nullptr, 0).message;
    printed = machine.context().printed;
    for (uint64_t thread = 0; thread < threads; ++thread)
      cells.push_back(results.load(results.base + 8 * thread, 8));
  }

  /// One for each thread.
  std::vector<Cell> cells;
  std::string failure;
  std::string printed;
};

}  // namespace plumbline::interpreter
