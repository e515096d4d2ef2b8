"""Prints the milliseconds of YuNet_n on OpenVINO in 32-bit floats, which is all that AVX2 has. Usage: OPENVINO MODEL"""

import sys
import timeit
from ctypes import CDLL, byref, c_size_t, c_void_p
from pathlib import Path
from statistics import median

library = CDLL(min(Path(sys.argv[1]).glob("lib/libopenvino_c.so*")))


def created(function, *arguments, after=()):
    handle = c_void_p()
    if getattr(library, function)(*arguments, byref(handle), *after):
        sys.exit(f"{function} failed")
    return handle


settings = b"INFERENCE_PRECISION_HINT f32 INFERENCE_NUM_THREADS 1".split()
source = created("ov_core_create"), sys.argv[2].encode(), b"CPU", c_size_t(len(settings))
network = created("ov_core_compile_model_from_file", *source, after=settings)
request = created("ov_compiled_model_create_infer_request", network)
if library.ov_infer_request_infer(request):
    sys.exit("the network does not run")
print(1000 * median(timeit.repeat(lambda: library.ov_infer_request_infer(request), repeat=100, number=1)))
