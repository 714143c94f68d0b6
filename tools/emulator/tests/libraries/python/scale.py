"""The script that docs/nvcc-emu.md shows."""

# excerpt: script
import ctypes

import numpy as np

library = ctypes.CDLL("./libscale.so")
floats = np.ctypeslib.ndpointer(np.float32, flags="C_CONTIGUOUS")
library.scale.argtypes = [floats, ctypes.c_float, ctypes.c_int]

x = np.arange(1000, dtype=np.float32)
if error := library.scale(x, 2.0, x.size):
    raise RuntimeError(f"CUDA error {error}")
print(x[:4], x[-1])
# end excerpt
