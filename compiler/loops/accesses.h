#pragma once

#include "loops/step.h"

/// One element of global memory, read or written as the step's memory order asks.
namespace plumbline::compiler::loops {

struct Address {
  Expression base;
  /// In elements, of 64 bits. Elements of 4 bits share a byte, so a pointer alone would not do.
  Expression index;
  const tileir::TypeInfo* format = nullptr;
};

Expression load_element(const Step& step, const Address& address);
void store_element(const Step& step, const Address& address, const Expression& value);
/// `mode` is Tile IR's. Gives the old value.
Expression update_element(const Step& step, const Address& address, std::string_view mode,
                          const Expression& value);
Expression exchange_element_if(const Step& step, const Address& address, const Expression& expected,
                               const Expression& value);

/// Runs `accesses` between the fences that the step's memory order needs.
void ordered(const Step& step, const Writer::Body& accesses);

}  // namespace plumbline::compiler::loops
