#pragma once

#include <string>
#include <vector>

#include "expand/operations/builder.h"
#include "expand/program.h"
#include "expand/signature.h"

namespace plumbline::compiler {

struct KernelRequest {
  std::string path;
  std::string name;
  std::vector<ArgumentType> arguments;
  /// Where else imports are looked for.
  std::vector<std::string> import_roots;
  Target target;
  VariableUse variable_use = VariableUse::kNone;
};

/// One kernel with every call inlined. Its memory operations have no order yet.
/// Throws Diagnostic for a fault in the program, and Error for one in the request.
Program expand(const KernelRequest& request);

}  // namespace plumbline::compiler
