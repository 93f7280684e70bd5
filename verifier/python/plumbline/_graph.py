"""The debug graph as typed values: `plumbline dump --variables`."""

import dataclasses
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar

from plumbline._front_ends import Request
from plumbline._programs import run
from plumbline._stages import Kernel, Stage, gather

Fields = dict[str, Any]
Found = TypeVar("Found")


def _only(found: Iterable[Found], what: str) -> Found:
    listed = list(found)
    if len(listed) != 1:
        raise LookupError(f"{'there is no' if not listed else 'there is more than one'} {what}")
    return listed[0]


@dataclasses.dataclass(frozen=True)
class Member:
    """`bit_size` is 0 unless it is a bit-field. A virtual base has no offset."""

    name: str
    type: "Type"
    bit_offset: int | None
    bit_size: int
    role: Literal["field", "base", "discriminator", "variant"]
    discriminant: int | None

    @property
    def offset(self) -> int | None:
        return None if self.bit_offset is None else self.bit_offset // 8


class Type:
    """A node of a graph that may have cycles. What its kind does not have is None or empty."""

    def __init__(self, key: str, table: dict[str, Fields]) -> None:
        self._key, self._table = key, table
        self._fields = table.get(key, {"kind": "void", "name": "void"})
        self.kind: str = self._fields["kind"]
        self.name: str = self._fields.get("name", "")
        self.size: int | None = self._fields.get("size")
        self.encoding: str | None = self._fields.get("encoding")
        self.address_class: str | None = self._fields.get("address_class")
        self.counts: tuple[int, ...] = tuple(self._fields.get("counts", ()))
        self.enumerators: dict[str, int] = self._fields.get("enumerators", {})

    @property
    def target(self) -> "Type":
        """What it points to, names, qualifies or is an array of."""
        return Type(self._fields.get("target", "void"), self._table)

    @property
    def members(self) -> tuple[Member, ...]:
        return tuple(
            Member(
                one.get("name", ""),
                Type(one["type"], self._table),
                one["offset"] * 8 if "offset" in one else one.get("bit_offset"),
                one.get("bit_size", 0),
                one.get("role", "field"),
                one.get("discriminant"),
            )
            for one in self._fields.get("members", ())
        )

    def member(self, name: str) -> Member:
        return _only((one for one in self.members if one.name == name), f"member {name}")

    def __repr__(self) -> str:
        return f"<plumbline.Type {self._key}>"


@dataclasses.dataclass(frozen=True)
class Scope:
    """A lexical block, or a call of the function that `inlined` names."""

    parent: "Scope | None"
    inlined: str | None
    ranges: tuple[range, ...]


@dataclasses.dataclass(frozen=True)
class Location:
    """In LLVM IR, `dbg.declare` gives a "frame", and `dbg.value` a "register" or a "constant"."""

    kind: str
    text: str
    range: range | None


@dataclasses.dataclass(frozen=True)
class Variable:
    """`argument` is 0 for a local, and `scope` None for the function's own."""

    name: str
    type: Type
    argument: int
    subprogram: str | None
    scope: Scope | None
    file: str | None
    line: int
    address_class: str
    locations: tuple[Location, ...]
    coverage: float | None
    available_on: frozenset[int]


@dataclasses.dataclass(frozen=True)
class Instruction:
    """`lines` has the innermost frame first, and is empty where there is no location."""

    op: str | None
    kind: str | None
    callee: str | None
    lines: tuple[int, ...]


@dataclasses.dataclass(frozen=True)
class Function:
    """At one stage. `returns` and `parameter_types` are as its debug type has them."""

    name: str
    symbol: str
    stage: str
    mode: str
    is_kernel: bool
    line: int | None
    producer: str | None
    language: str | None
    returns: str | None
    parameter_types: tuple[str, ...]
    variables: tuple[Variable, ...]
    globals: tuple[Variable, ...]
    instructions: tuple[Instruction, ...] = dataclasses.field(repr=False)

    @property
    def parameters(self) -> tuple[Variable, ...]:
        own = (one for one in self.variables if one.argument and one.scope is None)
        return tuple(sorted(own, key=lambda one: one.argument))

    def variable(self, name: str, line: int | None = None) -> Variable:
        """One of its own, or else a global. Of namesakes, `line` picks by the declaration."""
        own, shared = (
            [one for one in listed if one.name == name and line in (None, one.line)]
            for listed in (self.variables, self.globals)
        )
        return _only(own or shared, f"variable {name} in {self.name}")


@dataclasses.dataclass(frozen=True)
class Graph:
    """The functions of each stage that was given, earlier stages first."""

    functions: tuple[Function, ...]

    def function(self, name: str, stage: str | None = None) -> Function:
        """By its source name or its symbol, at `stage` or else at the first that has it."""
        named = [one for one in self.functions if name in (one.name, one.symbol)]
        wanted = stage or next((one.stage for one in named), None)
        return _only((one for one in named if one.stage == wanted), f"function {name}")


def _range(fields: Fields) -> range:
    return range(fields["begin"], fields["end"])


def _variable(fields: Fields, scopes: list[Scope], types: dict[str, Fields]) -> Variable:
    share = fields.get("coverage", {"total": 0})
    return Variable(
        **{key: fields[key] for key in ("name", "argument", "subprogram", "file", "line")},
        type=Type(fields["type"], types),
        scope=None if fields["scope"] is None else scopes[fields["scope"]],
        address_class=fields["address_class"],
        locations=tuple(
            Location(one["kind"], one["text"], one["range"] and _range(one["range"]))
            for one in fields["locations"]
        ),
        coverage=share["kept"] / share["total"] if share["total"] else None,
        available_on=frozenset(fields.get("available_on", ())),
    )


def _function(fields: Fields, artifact: Fields, shared: tuple[Variable, ...]) -> Function:
    own = fields["graph"]
    scopes: list[Scope] = []
    for one in own["scopes"]:
        parent = None if one["parent"] is None else scopes[one["parent"]]
        scopes.append(Scope(parent, one["inlined"], tuple(map(_range, one["ranges"]))))
    subprogram, signature = fields["subprogram"] or {}, fields["signature"] or {}
    return Function(
        name=subprogram.get("name") or fields["symbol"],
        symbol=fields["symbol"],
        stage=artifact["kind"],
        mode=fields["mode"],
        is_kernel=fields["kernel"],
        line=subprogram.get("line"),
        producer=own["producer"],
        language=own["language"],
        returns=signature.get("returns"),
        parameter_types=tuple(signature.get("parameter_types", ())),
        variables=tuple(_variable(one, scopes, artifact["types"]) for one in own["variables"]),
        globals=shared,
        instructions=tuple(
            Instruction(
                one["op"], one["kind"], one["callee"], tuple(at["line"] for at in one["chain"])
            )
            for one in fields["sites"]
        ),
    )


def graph(*stages: Stage | Kernel, signature: Any = None, arch: str | None = None) -> Graph:
    """The scopes, variables and types of files, of stages in memory, or of a kernel.

    A kernel is compiled for `signature` and `arch`, in the mode that its own options give it.
    """
    functions: list[Function] = []
    with tempfile.TemporaryDirectory() as folder:
        request = Request(signature, None, None, "", Path(folder))
        for path in map(Path, gather(stages, request, [arch] if arch else []).paths):
            # Of several kernels, each has a folder.
            is_build = path.is_dir() and path.parent == request.folder
            for file in sorted(path.iterdir()) if is_build else [path]:
                dump = run("dump", "--variables", "--format=json", "--", str(file))
                for artifact in json.loads(dump)["artifacts"]:
                    types = artifact["types"]
                    shared = tuple(_variable(one, [], types) for one in artifact["globals"])
                    functions += (_function(one, artifact, shared) for one in artifact["functions"])
    order = ["bytecode", "llvm-ir", "ptx", "cubin"]
    return Graph(tuple(sorted(functions, key=lambda one: order.index(one.stage))))
