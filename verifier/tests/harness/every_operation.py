"""A valid module, from cuda-tile's writer, with every operation and type that a version has."""

import inspect
import itertools
import struct

from cuda.tile import _bytecode as bc

from harness.modules import module

Scalar, Order, Rounding = bc.SimpleType, bc.MemoryOrderingSemantics, bc.RoundingMode

USUAL_ARGUMENTS = {
    "rounding_mode": Rounding.NEAREST_EVEN,
    "overflow": bc.IntegerOverflow.NSW,
    "signedness": bc.Signedness.Signed,
    "flush_to_zero": True,
    "propagate_nan": True,
    "comparison_predicate": bc.ComparisonPredicate.LESS_THAN,
    "comparison_ordering": bc.ComparisonOrdering.ORDERED,
    "memory_ordering_semantics": Order.RELAXED,
    "memory_scope": bc.MemoryScope.DEVICE,
    "mode": bc.AtomicRMWMode.ADDF,
    "reduction": bc.MultimemReductionKind.ADD,
    "optimization_hints": None,
    "mask": None,
}
FLOAT_MATH = "AbsF AddF Ceil Cos CosH DivF Exp2 Floor Fma Log Log2 MaxF MinF MulF NegF FPowF RemF"
MORE_FLOAT_MATH = "Rsqrt Sin SinH Sqrt SubF Tan"
INTEGER_MATH = "AbsI AddI AndI MaxI MinI MulhiI MulI OrI RemI ShLI ShRI SubI XOrI"


class Writer:
    def __init__(self, m, minor):
        self.m, self.minor, self.types = m, minor, m.types
        self.lines = itertools.count(10)
        self.helper = m.subprogram("helper", 200, "helper@k:200:1_s0")
        self.token = None

    def op(self, operation, result=None, operand=None, **given):
        """Fills what is not given: types with `result`, values with `operand`."""
        encode = getattr(bc, f"encode_{operation}Op")
        arguments = {**USUAL_ARGUMENTS, "token": self.token, "result_token_type": self.types.Token}
        arguments |= given
        filled = {}
        for name, parameter in list(inspect.signature(encode).parameters.items())[1:]:
            fallback = result if parameter.annotation is bc.TypeId else operand
            filled[name] = arguments.get(name, fallback)
        line = next(self.lines)
        location = self.m.at(line, self.helper, self.m.at(5)) if line % 2 else self.m.at(line)
        with self.m.code.debug_attr(location):
            return encode(self.m.code, **filled)

    def tile(self, scalar, *shape):
        return self.types.tile(self.types.simple(scalar), shape)

    def zeros(self, scalar, size, *shape):
        return self.op("Constant", self.tile(scalar, *shape), value=bytes(size))

    def write(self):
        self.f32, self.i32 = self.tile(Scalar.F32, 8), self.tile(Scalar.I32, 8)
        self.index_type = self.tile(Scalar.I32)
        self.floats = self.op("Constant", self.f32, value=struct.pack("<8f", *range(8)))
        self.integers = self.op("Iota", self.i32)
        self.index = self.op("GetTileBlockId", self.index_type)[0]
        self.token = self.op("MakeToken", self.types.Token)
        for part in (
            self.math,
            self.shapes,
            self.products,
            self.pointers,
            self.views,
            self.regions,
        ):
            part()

    def math(self):
        for name in f"{FLOAT_MATH} {MORE_FLOAT_MATH}".split() + ["Atan2"] * (self.minor >= 2):
            self.op(name, self.f32, self.floats)
        for name, since in [("Exp", 3), ("TanH", 2)]:
            mode = Rounding.APPROX if self.minor >= since else Rounding.FULL
            self.op(name, self.f32, self.floats, rounding_mode=mode)
        for name in INTEGER_MATH.split():
            self.op(name, self.i32, self.integers)
        overflow = bc.IntegerOverflow.NSW if self.minor >= 2 else bc.IntegerOverflow.NONE
        self.op("NegI", self.i32, self.integers, overflow=overflow)
        self.op("DivI", self.i32, self.integers, rounding=Rounding.ZERO)
        self.mask = self.op("CmpF", self.tile(Scalar.I1, 8), self.floats)
        self.op("CmpI", self.tile(Scalar.I1, 8), self.integers)
        self.op("Select", self.f32, self.floats, cond=self.mask)
        self.op("Bitcast", self.i32, self.floats)
        self.op("ExtI", self.tile(Scalar.I64, 8), self.integers)
        self.op("TruncI", self.tile(Scalar.I16, 8), self.integers)
        self.op("IToF", self.f32, self.integers)
        to_zero = Rounding.NEAREST_INT_TO_ZERO
        self.op("FToI", self.i32, self.floats, rounding_mode=to_zero, saturating=self.minor >= 4)
        for scalar in (Scalar.F16, Scalar.BF16, Scalar.TF32, Scalar.F64, Scalar.F8E5M2):
            self.op("FToF", self.tile(scalar, 8), self.floats)
        if self.minor >= 4:
            self.op("FPowI", self.f32, self.floats, exponent=self.integers)
            self.zeros(Scalar.F8E5M3FNU, 1, 8)
        for predicate in (bc.Bounded(-5, 9), bc.DivBy(4, 2, 0)):
            self.op("Assume", self.i32, self.integers, predicate=predicate)
        self.op("Assert", condition=self.mask, message='a "quoted" line\n')
        chained = self.minor >= 2
        self.op(
            "PrintTko",
            result_token_type=self.types.Token if chained else None,
            token=self.token if chained else None,
            args=[self.floats],
            str="%f\n",
        )

    def shapes(self):
        self.op("GetNumTileBlocks", self.index_type)
        row = self.op("Reshape", self.tile(Scalar.F32, 1, 8), self.floats)
        self.op("Broadcast", self.tile(Scalar.F32, 4, 8), row)
        self.op("Permute", self.tile(Scalar.F32, 8, 1), row, permutation=[1, 0])
        self.op("Cat", self.tile(Scalar.F32, 16), self.floats, dim=0)
        half = self.op("Extract", self.tile(Scalar.F32, 4), self.floats, indices=[self.index])
        if self.minor >= 3:
            packed = self.op("Pack", self.tile(Scalar.I8, 32), self.floats)
            self.op("Unpack", self.tile(Scalar.I4, 64), packed)
            self.op("Unpack", self.tile(Scalar.F4E2M1FN, 64), packed)
        if self.minor >= 4:
            self.op("Insert", self.f32, half, destination=self.floats, indices=[self.index])

    def products(self):
        total_type = self.tile(Scalar.F32, 32, 32)
        total = self.zeros(Scalar.F32, 4, 32, 32)
        factor = self.zeros(Scalar.F8E4M3FN, 1, 32, 32)
        self.op("MmaF", total_type, factor, acc=total, fast_acc=self.minor >= 3)
        self.op(
            "MmaI",
            self.tile(Scalar.I32, 32, 32),
            self.zeros(Scalar.I8, 1, 32, 32),
            acc=self.zeros(Scalar.I32, 4, 32, 32),
            signedness_lhs=bc.Signedness.Signed,
            signedness_rhs=bc.Signedness.Unsigned,
            overflow=bc.AccumOverflow.SATURATE,
        )
        if self.minor >= 3:
            left, right = (self.zeros(Scalar.F8E8M0FNU, 1, *s) for s in [(32, 1), (1, 32)])
            self.op("MmaFScaled", total_type, factor, acc=total, lhs_scale=left, rhs_scale=right)

    def pointer_tile(self, scalar, *shape, kind=bc.PtrAttr.Missing):
        return self.types.tile(self.types.pointer(self.types.simple(scalar), kind), shape)

    def pointers(self):
        self.address = self.op("PtrToInt", self.tile(Scalar.I64), self.m.pointer)
        self.op("PtrToPtr", self.pointer_tile(Scalar.I32), self.m.pointer)
        self.m.writer.global_section.define_global("counter", self.tile(Scalar.I32, 1), bytes(4), 4)
        self.op("GetGlobal", self.pointer_tile(Scalar.I32), name="counter")
        many = self.pointer_tile(Scalar.F32, 8)
        pointers = self.op("IntToPtr", many, self.zeros(Scalar.I64, 8, 8))
        self.op("Offset", many, ptr=pointers, offset=self.integers)
        hints = bc.OptimizationHints([("sm_120", bc.LoadStoreHints(latency=3).as_dictionary())])
        common = {"mask": self.mask, "optimization_hints": hints}
        self.op("LoadPtrTko", self.f32, self.floats, source=pointers, **common)
        self.op("StorePtrTko", None, self.floats, destination=pointers, **common)
        self.op("AtomicRMWTko", self.f32, self.floats, pointers=pointers)
        self.op("AtomicCASTko", self.f32, self.floats, pointers=pointers, mask=self.mask)
        self.op("JoinTokens", self.types.Token, tokens=[self.token, self.token])
        if self.minor >= 3:
            self.op("Alloca", self.pointer_tile(Scalar.F32), num_elem=8, alignment=16, global_=True)
        if self.minor >= 4:
            for name in ("GdcLaunchDependentsTko", "GdcWaitTko", "MemoryFenceAliasTko"):
                self.op(name)

    def partition(self, kind):
        tensor_type = self.types.tensor_view(self.types.F32, [bc.DYNAMIC_SHAPE], [1], kind)
        base = self.op("IntToPtr", self.pointer_tile(Scalar.F32, kind=kind), self.address)
        tensor = self.op(
            "MakeTensorView", tensor_type, base, dynamicShape=[self.index], dynamicStrides=[]
        )
        view_type = self.types.partition_view([8], tensor_type, [0], bc.PaddingValue.Missing)
        return tensor_type, tensor, self.op("MakePartitionView", view_type, tensor)

    def views(self):
        tensor_type, tensor, view = self.partition(bc.PtrAttr.Missing)
        self.op("GetTensorShape", None, tensor, result_types=[self.index_type])
        self.op("GetIndexSpaceShape", None, view, result_types=[self.index_type])
        padded = self.types.partition_view([8], tensor_type, [0], bc.PaddingValue.NegInf)
        self.op("MakePartitionView", padded, tensor)
        place = {"view": view, "index": [self.index], "inbounds": [self.minor >= 4]}
        self.op("LoadViewTko", self.f32, **place)
        self.op("StoreViewTko", None, self.floats, **place)
        if self.minor >= 3:
            self.op("AtomicRedViewTko", None, self.floats, **place | {"inbounds": [self.minor > 4]})
            zero = bc.PaddingValue.Zero
            sparse = self.types.gather_scatter_view([8], tensor_type, 0, zero)
            self.op("MakeGatherScatterView", sparse, tensor)
            strided = self.types.strided_view([8], [4], tensor_type, [0], zero)
            self.op("MakeStridedView", strided, tensor)
        if self.minor >= 5:
            place["view"] = self.partition(bc.PtrAttr.Multicast)[2]
            for name in ("LoadReduce", "Reduce", "Store"):
                self.op(f"Multimem{name}ViewTko", self.f32, self.floats, **place)

    def regions(self):
        scalar = self.tile(Scalar.F32)
        zero = [bc.Float(0, Scalar.F32, self.types)]
        for name, result in [("Reduce", scalar), ("Scan", self.f32)]:
            shared = {"operands": [self.floats], "dim": 0, "identities": zero, "reverse": True}
            outer = self.op(name, result_types=[result], **shared)
            with outer.new_block([scalar, scalar]) as (left, right):
                self.op("Yield", operands=[self.op("AddF", scalar, lhs=left, rhs=right)])
            outer.done()
        carried = {"result_types": [self.f32], "initValues": [self.floats]}
        counted = self.op("For", None, self.index, unsignedCmp=self.minor >= 2, **carried)
        with counted.new_block([self.index_type, self.f32]) as (_, value):
            self.op("Continue", operands=[value])
        counted.done()
        endless = self.op("Loop", **carried)
        with endless.new_block([self.f32]) as (value,):
            condition = self.op("CmpI", self.tile(Scalar.I1), self.index)
            branch = self.op("If", None, condition, result_types=[])
            with branch.new_block([]):
                self.op("Break", operands=[value])
            with branch.new_block([]):
                self.op("Yield", operands=[])
            branch.done()
            self.op("Continue", operands=[value])
        self.op("NegF", self.f32, endless.done()[0], overflow=None)


def write_every_operation(name, version):
    with module(name, version) as m, m.function():
        Writer(m, int(version.split(".")[1])).write()
    return name
