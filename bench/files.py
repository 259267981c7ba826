"""The peers of bench/files.lua: files.py csv|checkpoint PATH.

Prints the CPU seconds that reading takes, and the peak of resident memory in bytes.
"""

import resource
import sys
import time

import numpy
from safetensors.numpy import load_file

READERS = {
    "csv": lambda path: numpy.loadtxt(path, delimiter=",", skiprows=1),
    "checkpoint": load_file,
}


def main(kind, path):
    started = time.process_time()
    READERS[kind](path)
    print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024)


if __name__ == "__main__":
    main(*sys.argv[1:])
