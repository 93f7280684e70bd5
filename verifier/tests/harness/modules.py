"""Small modules made directly with cuda-tile's bytecode writer."""

import contextlib
from pathlib import Path

from cuda.tile import _bytecode as bc

UNKNOWN = bc.MISSING_DEBUG_ATTR_ID


class Module:
    """The kernel `k`, defined on line 3 of k.py, takes a pointer to f32."""

    def __init__(self, writer):
        self.writer = writer
        self.types = writer.type_table
        self.table = writer.debug_attr_table
        self.file = self.table.file("k.py", "/src")
        self.kernel = self.subprogram("k", 3)

    def subprogram(self, name, line, linkage_name=None):
        unit = self.table.compile_unit(self.file)
        return self.table.subprogram(self.file, line, name, linkage_name or name, unit, line)

    def at(self, line, scope=None, caller=None, path="/src/k.py"):
        position = self.table.loc(scope or self.kernel, path, line, 4)
        return position if caller is None else self.table.call_site(position, caller)

    @contextlib.contextmanager
    def function(self, location=None, symbol="k"):
        pointer = self.types.tile(self.types.pointer(self.types.F32, bc.PtrAttr.Missing), [])
        location = location or self.at(4)
        with self.writer.function(symbol, [pointer], [], True, {}, location) as function:
            self.code = function.code_builder
            self.pointer = function.parameters[0]
            yield
            with self.code.debug_attr(UNKNOWN):
                bc.encode_ReturnOp(self.code, [])

    def constant(self, location, data=b"\0\0\x80\x3f"):
        with self.code.debug_attr(location):
            return bc.encode_ConstantOp(self.code, self.types.tile(self.types.F32, []), data)

    def store(self, location, value=None):
        value = value or self.constant(self.at(4))
        weak = bc.MemoryOrderingSemantics.WEAK
        with self.code.debug_attr(location):
            bc.encode_StorePtrTkoOp(
                self.code, self.types.Token, self.pointer, value, None, None, weak, None, None
            )


@contextlib.contextmanager
def module(name="k.tileirbc", version="13.3", functions=1):
    """The file is there once the block has ended."""
    buffer = bytearray()
    number = bc.BytecodeVersion["V_" + version.replace(".", "_")]
    with bc.write_bytecode(functions, buffer, number) as writer:
        yield Module(writer)
    Path(name).write_bytes(buffer)


def one_store(location, own_location=lambda m: None, name="k.tileirbc"):
    """A kernel with a store; both arguments are functions of the Module."""
    with module(name) as m, m.function(own_location(m)):
        m.store(location(m))
    return Path(name)
