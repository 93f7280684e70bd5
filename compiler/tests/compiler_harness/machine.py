"""Reads plumbc's text, and runs a kernel of integer scalars, branches, loops and prints."""

import operator
import re
from dataclasses import dataclass, field

ARITHMETIC = {
    **{"addi": operator.add, "subi": operator.sub, "muli": operator.mul, "mini": min, "maxi": max},
    **{"andi": operator.and_, "ori": operator.or_, "xori": operator.xor},
    **{"shli": operator.lshift, "shri": operator.rshift},
    "remi": lambda left, right: abs(left) % abs(right) * (-1 if left < 0 else 1),
    **{"negi": operator.neg, "absi": abs, "exti": int, "trunci": int, "assume": int},
    "select": lambda condition, left, right: left if condition else right,
}
PREDICATES = {
    **{"equal": operator.eq, "not_equal": operator.ne, "less_than": operator.lt},
    **{"less_than_or_equal": operator.le, "greater_than": operator.gt},
    "greater_than_or_equal": operator.ge,
}
DIVISIONS = {
    "negative_inf": operator.floordiv,
    "positive_inf": lambda left, right: -(-left // right),
    "zero": lambda left, right: int(left / right),
}


@dataclass
class Block:
    arguments: list
    operations: list = field(default_factory=list)


@dataclass
class Operation:
    results: list
    name: str
    fields: dict
    operands: list
    types: str
    regions: list = field(default_factory=list)


def values_in(text):
    return re.findall(r"%\d+", text)


def parse(text):
    """The kernel's body."""
    _, entry, *lines = (line.strip() for line in text.splitlines() if not line.startswith("#"))
    body = Block(values_in(entry))
    open_blocks = [body]
    for line in lines:
        if line == "}":
            open_blocks.pop()
        elif line.startswith("("):
            block = Block(values_in(line))
            open_blocks[-1].operations[-1].regions.append(block)
            open_blocks.append(block)
        else:
            results, name, rest = re.match(r"((?:%\d+,? )*)(?:= )?(\w+)(.*)", line).groups()
            fields = dict(re.findall(r'(\w+)=("(?:\\.|[^"\\])*"|\[.*?\]|\S+)', rest))
            operands = values_in(re.sub('".*"', "", rest))
            types = rest.rpartition(" : ")[2] if results else ""
            operation = Operation(values_in(results), name, fields, operands, types)
            open_blocks[-1].operations.append(operation)
    return body


def walk(block):
    for operation in block.operations:
        yield operation
        for region in operation.regions:
            yield from walk(region)


def wrapped(number, bits, is_signed):
    number %= 1 << bits
    return number - (1 << bits) if is_signed and bits > 1 and number >> (bits - 1) else number


def calculate(operation, operands):
    """Each value is a pair of its bits and their number."""
    fields = operation.fields
    numbers = [wrapped(*value, fields.get("signedness") != "unsigned") for value in operands]
    if operation.name == "constant":
        result = int(fields["value"])
    elif operation.name == "cmpi":
        result = PREDICATES[fields["comparison_predicate"]](*numbers)
    elif operation.name == "divi":
        result = DIVISIONS[fields["rounding"]](*numbers)
    else:
        result = ARITHMETIC[operation.name](*numbers)
    return result, int(re.match(r"tile<i(\d+)>", operation.types)[1])


class Machine:
    def __init__(self):
        self.output = ""

    def run_block(self, block, arguments, outer):
        """The terminator's name and operands. A value is gone once its block ends."""
        values = outer | dict(zip(block.arguments, arguments, strict=True))
        for operation in block.operations:
            operands = [values[name] for name in operation.operands]
            ending, results = self.run_operation(operation, operands, values)
            if ending:
                return ending, results
            values.update(zip(operation.results, results, strict=True))
        raise AssertionError("a block has no terminator")

    def run_operation(self, operation, operands, values):
        match operation.name:
            case "yield" | "continue" | "break" | "return":
                return operation.name, operands
            case "if":
                arm = operation.regions[0 if wrapped(*operands[0], False) else 1]
                ending, results = self.run_block(arm, [], values)
                return (None if ending == "yield" else ending), results
            case "loop":
                ending = "continue"
                while ending == "continue":
                    ending, operands = self.run_block(operation.regions[0], operands, values)
                return (None if ending == "break" else ending), operands
            case "for":
                carried = operands[3:]
                for count in range(*(wrapped(*bound, True) for bound in operands[:3])):
                    arguments = [(count, operands[0][1]), *carried]
                    ending, carried = self.run_block(operation.regions[0], arguments, values)
                    assert ending == "continue"
                return None, carried
            case "print_tko":
                numbers = tuple(wrapped(*value, True) for value in operands[:-1])
                text = operation.fields["format"][1:-1].encode().decode("unicode_escape")
                self.output += text.replace("%ll", "%") % numbers
                return None, ["token"]
            case "make_token" | "join_tokens":
                return None, ["token"]
        return None, [calculate(operation, operands)]


def run(text, *arguments):
    """What the kernel prints, given int32 arguments."""
    machine = Machine()
    ending, _ = machine.run_block(parse(text), [(number, 32) for number in arguments], {})
    assert ending == "return"
    return machine.output
