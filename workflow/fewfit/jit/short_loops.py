"""LLVM copies a loop's body several times over, which pays only where the loop is long.

Here most run over a few rows or classes. Without the copies they compile sooner, and give the same
numbers. LLVM's options hold for a whole process, so they are set only in fewfit's own.
"""

_OPTIONS = (
    "-unroll-runtime=false",
    "-force-vector-interleave=1",
    "-enable-epilogue-vectorization=false",
    "-enable-post-misched=false",  # a second ordering of the instructions
)
_pending: list[str] = []


def expect_short_loops() -> None:
    _pending[:] = _OPTIONS


def tell_llvm() -> None:
    from llvmlite.binding import set_option

    while _pending:
        set_option("fewfit", _pending.pop())
