"""Compiling with numba. Only this package knows numba's internals."""
