"""Finds what the files of a folder define, so that adding a cause, a remedy or a kind of rule is adding a file."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def defined_in(package: ModuleType) -> list[object]:
    modules = (import_module(module.name) for module in iter_modules(package.__path__, f"{package.__name__}."))
    return list({id(value): value for module in modules for value in vars(module).values()}.values())
