// Branches, calls, returns and traps, and what needs nothing done.
#include <array>

#include "interpreter/decoder.h"
#include "interpreter/runtime.h"
#include "support/text.h"

namespace plumbline::interpreter {
namespace {

/// They order or hasten accesses, which here happen at once.
constexpr auto kHints = std::to_array<std::string_view>(
    {"fence", "membar", "prefetch", "prefetchu", "nanosleep", "griddepcontrol", "pmevent"});

void run_branch(Thread& thread, const Operation& operation) {
  thread.frame().next = static_cast<uint32_t>(operation.offset);
}

/// The sources are the index, and then the targets.
void run_indexed_branch(Thread& thread, const Operation& operation) {
  const uint64_t index = thread.read(operation.sources[0]).bits;
  if (index + 1 >= operation.sources.size()) fail("a branch has no target {}", index);
  thread.frame().next = static_cast<uint32_t>(thread.read(operation.sources[index + 1]).bits);
}

void decode_indexed_branch(Decoder& in, Operation& operation) {
  in.ignore({"idx", "uni"});
  operation.run = run_indexed_branch;
  operation.sources = {in.source(kU32)};
  Names& names = in.names();
  for (const std::string_view name : split(names.label(in.take().text, in.block()).targets, ','))
    operation.sources.push_back(
        {names.constant(names.label(trim(name), in.block()).instruction), kU32});
}

std::vector<std::vector<Cell>> read_ports(Thread& thread, std::span<const Port> ports) {
  std::vector<std::vector<Cell>> values;
  values.reserve(ports.size());
  for (const Port& port : ports) values.push_back(thread.read(port));
  return values;
}

void write_ports(Thread& thread, std::span<const Port> ports,
                 std::span<const std::vector<Cell>> values) {
  if (ports.size() != values.size()) fail("a call does not fit the function that it goes to");
  for (size_t index = 0; index < ports.size(); ++index) thread.write(ports[index], values[index]);
}

void run_call(Thread& thread, const Operation& operation) {
  const Routine& caller = *thread.frame().routine;
  const Call& call = caller.calls[operation.offset];
  Program& program = thread.block().program;
  const std::vector<std::vector<Cell>> arguments = read_ports(thread, call.arguments);
  const Program::Symbol* symbol = program.find(caller.module, call.callee);
  if (!call.callee.empty() && (symbol == nullptr || symbol->function == nullptr)) {
    const std::vector<Cell> result = {{call_runtime(thread, call.callee, arguments), 0}};
    if (!call.results.empty()) write_ports(thread, call.results, {&result, 1});
    return;
  }
  const Routine& callee = call.callee.empty()
                              ? program.routine_at(thread.read(operation.sources[0]).bits)
                              : program.routine_of(*symbol);
  if (callee.function->is_entry) fail("a call goes to a kernel");
  thread.enter(callee);
  write_ports(thread, callee.parameters, arguments);
}

void decode_call(Decoder& in, Operation& operation) {
  in.accept("uni");
  const auto take_ports = [&] {
    std::vector<Port> ports;
    if (!in.has_operand() || in.peek().kind != ptx::Operand::Kind::kList) return ports;
    for (const ptx::Operand& part : in.take().parts)
      ports.push_back(in.names().port(part.text, in.block()));
    return ports;
  };
  Call call{.results = take_ports()};
  const bool is_indirect = in.names().is_declared(in.peek().text, in.block());
  if (is_indirect) operation.sources = {in.source(kU64)};
  if (!is_indirect) call.callee = in.take().text;
  call.arguments = take_ports();
  // An indirect call ends with its prototype, or with a list of its possible callees.
  if (is_indirect && in.has_operand()) in.take();
  operation.run = run_call;
  operation.offset = in.routine().calls.size();
  in.routine().calls.push_back(std::move(call));
}

}  // namespace

void run_return(Thread& thread, const Operation& /*operation*/) {
  if (thread.frames().size() == 1) {
    thread.state = Thread::State::kFinished;
    return;
  }
  const std::vector<std::vector<Cell>> results =
      read_ports(thread, thread.frame().routine->results);
  thread.leave();
  write_ports(thread, thread.frame().routine->calls[thread.operation().offset].results, results);
}

bool decode_control(Decoder& in, Operation& operation) {
  const std::string_view opcode = in.opcode();
  if (opcode == "bra") {
    in.accept("uni");
    operation.run = run_branch;
    operation.offset = in.names().label(in.take().text, in.block()).instruction;
  } else if (opcode == "brx") {
    decode_indexed_branch(in, operation);
  } else if (opcode == "call") {
    decode_call(in, operation);
  } else if (opcode == "ret") {
    in.accept("uni");
    operation.run = run_return;
  } else if (opcode == "exit") {
    operation.run = [](Thread& thread, const Operation&) {
      thread.state = Thread::State::kFinished;
    };
  } else if (opcode == "trap" || opcode == "brkpt") {
    operation.run = [](Thread&, const Operation&) { throw Trap("the kernel traps"); };
  } else if (contains(kHints, opcode)) {
    in.ignore_all();
    operation.run = [](Thread&, const Operation&) {};
  } else {
    return false;
  }
  return true;
}

}  // namespace plumbline::interpreter
