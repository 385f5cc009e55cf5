"""Calls that mypy checks where they are written, and that another process makes.

The window and `--help` name functions whose modules load pandas or matplotlib. They import those
modules for the type checker alone, and at run time hold the stand-ins that `deferred` gives.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Generic, ParamSpec, TypeVar

P = ParamSpec("P")
Reply = TypeVar("Reply")


@dataclass(frozen=True)
class Call(Generic[Reply]):
    """A function with its last arguments."""

    function: Callable[..., Reply]
    args: tuple[object, ...]
    kwargs: Mapping[str, object]

    def __call__(self, *first: object) -> Reply:
        """Make the call, with these arguments in front."""
        return self.function(*first, *self.args, **self.kwargs)


def call(function: Callable[P, Reply], /, *args: P.args, **kwargs: P.kwargs) -> Call[Reply]:
    """A call to be made later."""
    return Call(function, args, kwargs)


@dataclass(frozen=True)
class _DeferredFunction:
    module: str
    name: str

    def __call__(self, *args: object, **kwargs: object) -> object:
        return getattr(import_module(self.module), self.name)(*args, **kwargs)


@dataclass(frozen=True)
class _DeferredModule:
    module: str

    def __getattr__(self, name: str) -> _DeferredFunction:
        if name.startswith("_"):
            raise AttributeError(name)
        return _DeferredFunction(self.module, name)


def resolved(function: Callable[..., Reply]) -> Callable[..., Reply]:
    """The real function, if this one only stands in for it."""
    if isinstance(function, _DeferredFunction):
        function = getattr(import_module(function.module), function.name)
    return function


def deferred(package: str, *modules: str) -> list[object]:
    """A stand-in for each module. It is imported when one of its functions is first called."""
    return [_DeferredModule(f"{package}.{module}") for module in modules]
