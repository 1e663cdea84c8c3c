"""numba's dispatcher, with a disk cache that suits many short jobs on shared file systems.

numba's own cache misses a change in an imported function, lets every job of a cold start compile
the same code, and loads the whole compiler before it reads a file. This one keeps one file for each
function, signature, source, processor and numba version. A damaged file counts as absent.
"""

import hashlib
import os
import pickle
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import compiler, serialize, sigutils, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.typing import Signature

from fewfit import stopwatch
from fewfit.files import cache_folder
from fewfit.jit import cache_files, short_loops
from fewfit.sources import module_digests

# Part of every file's name, since this module sets the compiler's options.
_OWN_SOURCES = module_digests([__name__])
_looked_at: set[str] = set()


class _Cache:
    def __init__(self, function: Callable[..., Any], sources: dict[str, str], checks: bool) -> None:
        self._name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
        versions = sys.version, numba.__version__, np.__version__
        identity = sources, _OWN_SOURCES, versions, checks, numba.config.BOUNDSCHECK
        self.start = f"{self._name}-{_digest(identity)}"  # of the names of its files
        self.cache_path = cache_folder("compiled")

    def path(self, signature: Any, context: Any) -> Path:
        arguments = [_describe(kind) for kind in sigutils.normalize_signature(signature)[0]]
        processor = context.codegen().magic_tuple()
        return self.cache_path / f"{self.start}-{_digest((arguments, processor))}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        content = cache_files.read(self.path(signature, context))
        if content is None:
            return None
        payload = pickle.loads(content)
        rtsys.initialize(context)
        return compiler.CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, result: Any) -> None:
        if result.library.has_dynamic_globals:
            raise TypeError(f"{self._name} uses a large global array, so it cannot be cached")
        path = self.path(signature, result.target_context)
        cache_files.write(path, serialize.dumps(result._reduce()))


def _digest(key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:20]


def _describe(kind: Any) -> Any:
    """A type's name; for a named tuple also its fields, whose order another module may change."""
    if isinstance(kind, types.BaseNamedTuple):
        return kind.instance_class.__module__, kind.name, kind.fields, [*map(_describe, kind)]
    return kind.name


class _StepLibrary(JITCodeLibrary):
    """Code that is only ever linked into its callers, so it is optimised and assembled only there.

    numba would do both for every step, and again at each level of calls above it.
    """

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "available_externally"),  # which gets no machine code
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class _StepCompiler(compiler.Compiler):
    def __init__(self, typing: Any, target: Any, library: None, *arguments: Any) -> None:
        own = _StepLibrary(target.codegen(), "step")
        own.enable_object_caching()
        super().__init__(typing, target, own, *arguments)


class _Dispatcher(CPUDispatcher):
    _cache: Any

    @stopwatch.paused()
    def compile(self, signature: Any) -> Any:
        path = self._cache.path(signature, self.targetctx)
        if cache_files.read(path) is not None:
            return super().compile(signature)
        short_loops.tell_llvm()
        with cache_files.locked(path):  # whoever waited for the lock finds the file
            return super().compile(signature)

    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """Compile once for all integers, not again for each constant that is passed."""
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


def load_files(dispatchers: Iterable[Any]) -> None:
    """Give each the code of every signature that it has a file for. Nothing is compiled."""
    folder, owners = cache_folder("compiled"), {each._cache.start: each for each in dispatchers}
    for name in {*os.listdir(folder)} - _looked_at:  # noqa: PTH208
        if owner := owners.get(name.rpartition("-")[0]):
            _looked_at.add(name)
            if content := cache_files.read(folder / name):
                (signature,) = (each for each in pickle.loads(content) if type(each) is Signature)
                if owner._cache.path(signature.args, owner.targetctx).name == name:
                    owner.compile(signature.args)


def dispatcher(
    function: Callable[..., Any], sources: dict[str, str], options: dict[str, bool]
) -> Any:
    settings = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": True}
    pipeline = _StepCompiler if options.get("no_cpython_wrapper") else compiler.Compiler
    result = _Dispatcher(function, {}, settings | options, pipeline)
    result._cache = _Cache(function, sources, "boundscheck" in options)
    return result
