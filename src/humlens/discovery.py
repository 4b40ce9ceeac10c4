"""Verbs, routes, analysers, query fields and spaces are each listed by being a module of their package."""

import importlib
import pkgutil
from typing import Any


def module_names(package: str) -> list[str]:
    """The modules of a package in alphabetical order, without importing them."""
    return sorted(module.name for module in pkgutil.iter_modules(importlib.import_module(package).__path__))


def collect(package: str, attribute: str) -> list[Any]:
    """The value of `attribute` in each module of a package that defines it."""
    modules = (importlib.import_module(f"{package}.{name}") for name in module_names(package))
    return [getattr(module, attribute) for module in modules if hasattr(module, attribute)]
