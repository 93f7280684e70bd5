"""The part of `numba.cuda` that the oracle has, and the threads of a block that take turns."""

import collections
import math
import operator
import sys
import threading
import types
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from plumbline._oracles import Extents, Launch
from plumbline._oracles.numba_values import Array, cast

WARP_SIZE = 32
Axes = collections.namedtuple("Axes", "x y z")


class Abandoned(BaseException):
    """Another thread has failed."""


def _axes(extents: Extents) -> Axes:
    return Axes(*(cast(one, np.int32) for one in extents))


def _index(number: int, extents: Extents) -> Axes:
    width, height, _ = extents
    return _axes((number % width, number // width % height, number // width // height))


class Block:
    """Only one thread runs at a time, until it must wait. The next is the one after it."""

    def __init__(self, size: int) -> None:
        self.alive = list(range(size))
        self.current = 0
        self.shared: dict[Hashable, Array] = {}
        self._turns = [threading.Semaphore(number == 0) for number in self.alive]
        self._meetings: dict[Hashable, dict[int, Any]] = {}
        self._idle_turns = 0
        self._failure: BaseException | None = None

    def run(self, body: Callable[[int], None]) -> None:
        threads = [threading.Thread(target=self._live, args=(body, one)) for one in self.alive]
        for thread in threads:
            thread.daemon = True
            thread.start()
        for thread in threads:
            thread.join()
        if self._failure is not None:
            raise self._failure

    def _live(self, body: Callable[[int], None], number: int) -> None:
        try:
            self._await_turn(number)
            body(number)
        except BaseException as failure:
            self._failure = self._failure or failure
        self.alive.remove(number)
        self._idle_turns = 0
        self._pass_turn(number)

    def _await_turn(self, number: int) -> None:
        self._turns[number].acquire()
        self.current = number
        if self._failure is not None:
            raise Abandoned

    def _pass_turn(self, number: int) -> None:
        if self.alive:
            self._turns[next((one for one in self.alive if one > number), self.alive[0])].release()

    def meet(self, members: frozenset[int], value: Any) -> dict[int, Any]:
        """Waits for each of them that is alive, and gives what each has brought."""
        number = self.current
        meeting = self._meetings.setdefault(members, {})
        meeting[number] = value
        self._idle_turns = 0
        while any(one in members and one not in meeting for one in self.alive):
            self._idle_turns += 1
            if self._idle_turns > 2 * len(self.alive):
                raise RuntimeError("the threads wait for each other for ever")
            self._pass_turn(number)
            self._await_turn(number)
        if self._meetings.get(members) is meeting:
            del self._meetings[members]
        return meeting


def _atomic(combine: Callable[[Any, Any], Any]) -> Callable[[Array, Any, Any], Any]:
    def update(array: Array, index: Any, value: Any) -> Any:
        old = array[index]
        array[index] = combine(old, value)
        return old

    return update


def _new_array(shape: Any, dtype: Any, is_private: bool) -> Array:
    data = np.zeros(shape, getattr(dtype, "dtype", dtype) if not isinstance(dtype, type) else dtype)
    return Array(data, np.zeros(shape, bool), is_private)


class Cuda:
    """It stands in for the module."""

    warpsize = cast(WARP_SIZE, np.int32)
    local = types.SimpleNamespace(array=lambda shape, dtype: _new_array(shape, dtype, True))
    atomic = types.SimpleNamespace(
        **{name: _atomic(getattr(operator, name)) for name in ("add", "sub", "and_", "or_", "xor")},
        max=_atomic(max),
        min=_atomic(min),
        exch=_atomic(lambda old, value: value),
    )

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self.blockDim, self.gridDim = _axes(launch.block), _axes(launch.grid)
        self.shared = types.SimpleNamespace(array=self._shared_array)

    def start_block(self, number: int) -> Block:
        self._block = Block(math.prod(self._launch.block))
        self.blockIdx = _index(number, self._launch.grid)
        return self._block

    @property
    def threadIdx(self) -> Axes:
        return _index(self._block.current, self._launch.block)

    @property
    def laneid(self) -> Any:
        return cast(self._block.current % WARP_SIZE, np.int32)

    def grid(self, rank: int) -> Any:
        axes = zip(self.threadIdx, self.blockIdx, self.blockDim, strict=True)
        place = tuple(thread + block * size for thread, block, size in axes)
        return place[0] if rank == 1 else place[:rank]

    def gridsize(self, rank: int) -> Any:
        sizes = tuple(map(operator.mul, self.blockDim, self.gridDim))
        return sizes[0] if rank == 1 else sizes[:rank]

    def _shared_array(self, shape: Any, dtype: Any) -> Array:
        if shape == 0:
            raise NotImplementedError("dynamic shared memory")
        caller = sys._getframe(1)
        declaration = caller.f_code, caller.f_lasti
        return self._block.shared.setdefault(declaration, _new_array(shape, dtype, False))

    def syncthreads(self) -> None:
        # -1 tells it from a warp operation of the same threads.
        self._block.meet(frozenset(range(-1, math.prod(self._launch.block))), None)

    def _in_warp(self, mask: int, value: Any) -> dict[int, Any]:
        first = self._block.current - self.laneid
        members = frozenset(first + lane for lane in range(WARP_SIZE) if mask >> lane & 1)
        return {one - first: brought for one, brought in self._block.meet(members, value).items()}

    def syncwarp(self, mask: int = -1) -> None:
        self._in_warp(mask, None)

    def shfl_sync(self, mask: int, value: Any, lane: int) -> Any:
        return self._in_warp(mask, value).get(lane % WARP_SIZE, value)

    def shfl_up_sync(self, mask: int, value: Any, distance: int) -> Any:
        return self._in_warp(mask, value).get(self.laneid - distance, value)

    def shfl_down_sync(self, mask: int, value: Any, distance: int) -> Any:
        return self._in_warp(mask, value).get(self.laneid + distance, value)

    def shfl_xor_sync(self, mask: int, value: Any, bits: int) -> Any:
        return self._in_warp(mask, value).get(self.laneid ^ bits, value)

    def ballot_sync(self, mask: int, vote: Any) -> Any:
        votes = self._in_warp(mask, vote)
        return cast(sum(1 << lane for lane in votes if votes[lane]), np.uint32)

    def any_sync(self, mask: int, vote: Any) -> bool:
        return any(self._in_warp(mask, vote).values())

    def all_sync(self, mask: int, vote: Any) -> bool:
        return all(self._in_warp(mask, vote).values())
