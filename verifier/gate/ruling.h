#pragma once

#include "limitations/classify.h"
#include "limitations/limitation.h"

namespace plumbline {

/// A finding, with what the table of limitations says of it.
struct Ruling {
  Finding finding;
  Excuse excuse;
  /// In a triage.
  Shape shape;
};

}  // namespace plumbline
