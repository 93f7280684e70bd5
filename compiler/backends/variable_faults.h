#pragma once

#include "loops/module.h"

/// Each spoils the first variable that it can, and leaves a kernel without such a one as it is.
namespace plumbline::compiler {

void swap_member_offsets(loops::Function& kernel);
void describe_integer_as_float(loops::Function& kernel);
void move_local_to_caller(loops::Function& kernel);
void keep_first_value(loops::Function& kernel);
void swap_homes(loops::Function& kernel);
void drop_local(loops::Function& kernel);
void point_to_shared_memory(loops::Function& kernel);

}  // namespace plumbline::compiler
