"""CPython's `ast` in the format of `print_tree`. Run as a script, it prints a file's nodes."""

import ast
import re
import sys
import warnings
from pathlib import Path

OPERATORS = {
    **{"Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%", "Pow": "**"},
    **{"MatMult": "@", "LShift": "<<", "RShift": ">>", "BitOr": "|", "BitXor": "^", "BitAnd": "&"},
    **{"And": "and", "Or": "or", "Not": "not", "UAdd": "+", "USub": "-", "Invert": "~"},
}


def literal(value):
    if isinstance(value, str):
        return "'" + re.sub("[\ud800-\udfff]", "\ufffd", value).encode().hex()
    if isinstance(value, bytes | complex) or (isinstance(value, int) and value >= 2**127):
        return "unsupported"
    return f"{value:.17e}" if isinstance(value, float) else str(value)


def spelling(node):
    match node:
        case ast.Constant():
            return literal(node.value)
        case ast.alias():
            return node.name + (f" as {node.asname}" if node.asname else "")
        case ast.ImportFrom():
            return "." * node.level + (node.module or "")
        case ast.Global() | ast.Nonlocal():
            return ",".join(node.names)
        case ast.FormattedValue():
            return chr(node.conversion) if node.conversion > 0 else ""
        case ast.MatchAs() | ast.MatchStar():
            return node.name or "_"
    if hasattr(node, "op"):
        return OPERATORS[type(node.op).__name__]
    names = [getattr(node, field, None) for field in ("id", "attr", "arg", "name", "rest")]
    return next((name for name in names if isinstance(name, str)), "")


def nodes(node, depth=0):
    if hasattr(node, "lineno"):
        span = f"{node.lineno}:{node.col_offset + 1}-{node.end_lineno}:{node.end_col_offset + 1}"
        yield f"{type(node).__name__} {depth} {span} {spelling(node)}"
        depth += 1
    for child in ast.iter_child_nodes(node):
        yield from nodes(child, depth)


def nodes_of(path):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return list(nodes(ast.parse(Path(path).read_bytes())))


if __name__ == "__main__":
    print(*(line.rstrip() for line in nodes_of(sys.argv[1])), sep="\n")
