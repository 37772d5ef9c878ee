"""Prints the mean seconds that OpenCV takes, on one thread, to label the land of the given maps."""

import importlib
import statistics
import sys
import time
from pathlib import Path


def main() -> None:
    # By name, since neither need be installed where this file is type-checked.
    cv2, numpy = importlib.import_module("cv2"), importlib.import_module("numpy")
    cv2.setNumThreads(1)
    times = []
    for path in sys.argv[1:]:
        header, text = Path(path).read_bytes().split(b"\n", 1)
        rows, cols = map(int, header.split())
        characters = numpy.frombuffer(text, numpy.uint8).reshape(rows, cols + 1)
        land = (characters[:, :cols] == ord("#")).astype(numpy.uint8)
        labels = numpy.ones((rows, cols), numpy.int32)
        for _ in "warm-up", "timed":
            began = time.perf_counter()
            cv2.connectedComponents(land, labels, connectivity=4, ltype=cv2.CV_32S)
            seconds = time.perf_counter() - began
        times.append(seconds)
    print(statistics.mean(times))


if __name__ == "__main__":
    main()
