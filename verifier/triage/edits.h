#pragma once

#include <cstddef>
#include <optional>

#include "tileir/module.h"

/// Ways to make a module smaller. Operations are counted through all functions, in encoded order.
/// A result may be invalid, which its assembler will say.
namespace plumbline::triage {

size_t operation_count(const tileir::Module& module);

enum class Hole : uint8_t {
  /// What uses a removed value goes too.
  kSpreads,
  /// It takes an earlier value of the type, or a new parameter, where there can be one.
  kIsFilled,
};

/// Without the operations from `first` up to `last`, terminators aside.
tileir::Module without_operations(tileir::Module module, size_t first, size_t last, Hole hole);

/// With one region's body in the place of its loop or branch. Nothing if there is no such region.
std::optional<tileir::Module> with_region_unwrapped(tileir::Module module, size_t operation,
                                                    size_t region);

/// Without the operations that no effect needs.
tileir::Module without_dead_code(tileir::Module module);

/// Without unused parameters and debug attributes, and with unused strings and constants emptied.
tileir::Module tidied(tileir::Module module);

}  // namespace plumbline::triage
