"""A right spots program on Python's `random`."""

import random
import sys


def main():
    m, k, steps = map(int, input().split())
    random.seed(2011)
    grid = [bytearray(random.choices(b".#", k=m)) for _ in range(m)]
    write = sys.stdout.buffer.write
    write(b"\n".join(grid) + b"\n")
    spans = [slice(max(at - k, 0), at + k + 1) for at in range(m)]
    for _ in range(steps):
        row, column = divmod(random.randrange(m * m), m)
        span, line = spans[column], grid[row]
        square = b"".join([near[span] for near in grid[spans[row]]])
        if 2 * (square.count(line[column]) - 1) < len(square) - 1:
            line[column] ^= ord("#") ^ ord(".")
        write(b"%d %d %c\n" % (row + 1, column + 1, line[column]))
    write(b"\n".join(grid) + b"\n")


main()
