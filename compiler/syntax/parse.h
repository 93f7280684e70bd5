#pragma once

#include "syntax/tree.h"

/// Python 3.12's grammar. Both functions throw Diagnostic.
namespace plumbline::compiler {

/// The root is a kBlock.
Tree parse_module(const SourceFile& file);

Tree parse_expression(const SourceFile& file);

}  // namespace plumbline::compiler
