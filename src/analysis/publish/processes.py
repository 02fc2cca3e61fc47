"""The processes that every build needs. Both spend seconds on imports, which can pass while the table is read."""

from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from analysis.publish.compiler import Compiler
from analysis.publish.kernel import Kernel


class Processes(ExitStack):
    """A kernel, which runs in `folder` or else in an empty one, and a compiler. Leaving the block stops them all."""

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        self._folder = folder or Path(self.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)))
        self.compiler = self.enter_context(closing(Compiler()))
        self._kernels: list[Kernel] = []
        self.kernel = self.another_kernel()

    def another_kernel(self) -> Kernel:
        self._kernels.append(self.enter_context(closing(Kernel(self._folder))))
        return self._kernels[-1]

    def replace_kernel(self) -> None:
        """Stop `kernel`. Another takes its place, and starts on first use."""
        self.kernel.close()
        self.kernel = self.another_kernel()

    def dismiss_kernels(self) -> None:
        for kernel in self._kernels:
            kernel.dismiss()

    def start(self) -> None:
        self.kernel.start()
        self.compiler.start()
