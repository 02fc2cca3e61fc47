"""Two ways to run the parts of a book, each in a kernel of its own: the quicker, and the one with less memory."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed

from analysis.publish import memory
from analysis.publish.kernel import Kernel
from analysis.publish.processes import Processes

type Part = tuple[list[str], int | None]  # its chapters, and their number of workers
type Runner = Callable[[Kernel, list[str], int | None], None]


def side_by_side(run_part: Runner, parts: list[Part], processes: Processes) -> None:
    """While one part draws its figures or imports a library, another has the cores."""

    def run_in(kernel: Kernel, part: Part) -> None:
        run_part(kernel, *part)
        if kernel is not processes.kernel:
            kernel.close()  # its memory is free for the rest

    kernels = [processes.kernel, *(processes.another_kernel() for _ in parts[1:])]
    with ThreadPoolExecutor(len(parts)) as threads:
        try:
            for finished in as_completed([threads.submit(run_in, *pair) for pair in zip(kernels, parts, strict=True)]):
                finished.result()
        except BaseException:
            for kernel in kernels:
                kernel.close()
            raise


def in_turn(run_part: Runner, parts: list[Part], processes: Processes) -> None:
    """No process holds memory but those of the part that is running."""
    processes.compiler.close()
    # Those with fewer workers go first, and so make the largest fits, the backtests, which the parts share.
    for part in reversed(parts):
        memory.give_back()
        run_part(processes.kernel, *part)
        processes.replace_kernel()
