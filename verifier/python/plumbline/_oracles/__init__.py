"""An oracle runs a kernel's source some other way, and says which values it has on each line."""

import collections
import dataclasses
import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

Extents = tuple[int, int, int]
Line = tuple[str, int]
Values = dict[str, bool | int | float]

# The host's sine, say, is not the GPU's to the last bit.
TOLERANCE = 1e-5
STOP_LIMIT = 100_000
LOOP_HEADER = "the line heads a loop"


@dataclasses.dataclass(frozen=True)
class Launch:
    """The arguments are NumPy's arrays and scalars."""

    arguments: Sequence[Any]
    grid: Extents
    block: Extents
    thread: int

    @property
    def is_one_thread(self) -> bool:
        """Otherwise what shared and global memory hold depends on the order of the threads."""
        return math.prod(self.grid + self.block) == 1


@dataclasses.dataclass
class Testimony:
    stops: list[tuple[Line, Values]] = dataclasses.field(default_factory=list)
    # With the reasons.
    left_out: dict[Line, str] = dataclasses.field(default_factory=dict)
    # As the kernel has left them.
    arguments: list[Any] = dataclasses.field(default_factory=list)

    def write(self, path: Path) -> None:
        files = {file for (file, _), _ in self.stops} | {file for file, _ in self.left_out}
        uses = collections.Counter(Path(file).name for file in files)
        # The kernel may have been built in another folder.
        names = {file: Path(file).name if uses[Path(file).name] == 1 else file for file in files}
        totals = collections.Counter(line for line, _ in self.stops)
        hits: collections.Counter[Line] = collections.Counter()
        stops = []
        for line, values in self.stops:
            hits[line] += 1
            counts = {"hit": hits[line], "hits": totals[line]}
            numbers = {key: one if math.isfinite(one) else str(one) for key, one in values.items()}
            stops.append({"file": names[line[0]], "line": line[1], **counts, "values": numbers})
        left_out = [
            {"file": names[file], "line": number, "reason": reason}
            for (file, number), reason in sorted(self.left_out.items())
        ]
        heading = json.dumps({"schema_version": 1, "tolerance": TOLERANCE, "left_out": left_out})
        lines = ",\n  ".join(map(json.dumps, stops))
        unfinished = path.with_name(path.name + ".unfinished")
        unfinished.write_text(f'{heading[:-1]}, "stops": [\n  {lines}\n]}}\n')
        unfinished.replace(path)
