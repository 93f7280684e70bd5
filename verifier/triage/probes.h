#pragma once

#include <vector>

#include "tileir/module.h"
#include "triage/test_case.h"

/// Modules whose debug information is made up so as to show what an assembler does with it.
namespace plumbline::triage {

/// The code of `test case` under each shape of debug information.
std::vector<TestCase> probes_of(const TestCase& test_case);

/// The first is the plainest: a toolchain that refuses it does not work at all.
const std::vector<TestCase>& built_in_probes();

/// Without locations. A load, a product, a sum and a store.
tileir::Module plain_kernel();

/// Without locations. Every kind of effect, and the operations that become inline assembly.
tileir::Module varied_kernel();

}  // namespace plumbline::triage
