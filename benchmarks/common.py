"""What the benchmarks share: a timer, a table printer and the simulated plant."""

import time

import numpy as np


def timed(call, repeats=1):
    """The result of ``call`` and the least processor time that it took, in seconds."""
    least = np.inf
    for _ in range(repeats):
        start = time.process_time()
        result = call()
        least = min(least, time.process_time() - start)
    return result, least


def table(header, rows):
    """Print a Markdown table, each row as it comes."""
    print("|", " | ".join(header), "|\n" + "|---" * len(header) + "|")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()


def plant(n, seed=0):
    """n regression rows of a simulated nonlinear plant, whose noise has variance 0.01."""
    rng = np.random.default_rng(seed)
    u, y = rng.uniform(-1, 1, n + 2), 0.1 * rng.standard_normal(n + 2)
    for k in range(2, n + 2):
        q = np.exp(-(y[k - 1] ** 2))
        y[k] += (0.8 - 0.5 * q) * y[k - 1] - (0.3 + 0.9 * q) * y[k - 2]
        y[k] += u[k - 1] + 0.2 * u[k - 2] + 0.1 * u[k - 1] * u[k - 2]
    return np.column_stack([y[1:-1], y[:-2], 1.7 * u[1:-1], 1.7 * u[:-2]]), y[2:]
