"""Launches a cubin's kernel: CUBIN KERNEL BLOCKS ARGUMENT..., each a .npy file or a float."""

import ctypes
import sys

import numpy as np


def main(cubin, kernel, blocks, *arguments):
    driver = ctypes.CDLL("libcuda.so.1")

    def call(name, *given):
        if status := getattr(driver, name)(*given):
            sys.exit(f"{name} failed with {status}")

    context, module, function = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoad", ctypes.byref(module), cubin.encode())
    call("cuModuleGetFunction", ctypes.byref(function), module, kernel.encode())

    values, arrays = [], []
    for argument in arguments:
        if not argument.endswith(".npy"):
            values.append(ctypes.c_float(float(argument)))
            continue
        array, address = np.load(argument), ctypes.c_uint64()
        host, size = ctypes.c_void_p(array.ctypes.data), ctypes.c_size_t(array.nbytes)
        call("cuMemAlloc_v2", ctypes.byref(address), size)
        call("cuMemcpyHtoD_v2", address, host, size)
        strides = [stride // array.itemsize for stride in array.strides]
        values += [address, *map(ctypes.c_int32, [*array.shape, *strides])]
        arrays.append((argument, array, host, address, size))

    pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
    call("cuLaunchKernel", function, int(blocks), 1, 1, 1, 1, 1, 0, None, pointers, None)
    call("cuCtxSynchronize")
    for path, array, host, address, size in arrays:
        call("cuMemcpyDtoH_v2", host, address, size)
        np.save(path, array)


if __name__ == "__main__":
    main(*sys.argv[1:])
