#pragma once

#include <string>
#include <string_view>

#include "ptx/parser.h"
#include "step/arguments.h"
#include "step/step.h"
#include "step/trace.h"
#include "support/text.h"

/// The fuzzers of `step`. `folder` has the sound files.
namespace plumbline::fuzz {

/// Runs each kernel of any PTX, with every parameter the address of one array.
inline void run_kernels(std::string_view text) {
  using namespace interpreter;
  const ptx::Module module = ptx::parse_module(text);
  for (const ptx::Function& function : module.functions) {
    if (!function.is_entry) continue;
    Program program(std::vector{&module}, {}, 256);
    Region& array = program.memory().add_global("array", 4096);
    array.assign(std::string(array.bytes.size(), '\1'));
    Launch launch{.block = {text.size() % 4 == 0 ? 33U : 1U, 1, 1}, .step_limit = 5000};
    while (launch.parameters.size() < std::min<uint64_t>(parameter_offsets(function).back(), 4096))
      launch.parameters.append(reinterpret_cast<const char*>(&array.base), sizeof array.base);
    Machine(program, {&module, &function}, launch).run(nullptr, 0);
  }
}

inline step::StepOptions shapes_in(const std::string& folder) {
  const std::string array = path_under(folder, "array.npy");
  return {.check = {.files = {path_under(folder, "shapes.ptx")}, .jobs = 1},
          .arguments = fmt::format("{0}, {0}, i32=2, u32=9", array),
          .step_limit = 5000};
}

/// The first stop has each line of the text as a key.
inline std::string trace_of_keys(std::string_view text) {
  std::vector<step::TracedStop> stops = {{"shapes.cu", 72}};
  for (const std::string_view key : split_lines(text))
    stops[0].values.push_back({.key = std::string(key), .text = "1"});
  return step::write_trace({.stops = stops});
}

}  // namespace plumbline::fuzz
