"""Methods from a user's own file. Only the command line loads one: a suite never runs code."""

import hashlib
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from pydantic import Field

from benchmark.core.errors import InputError, first_line
from benchmark.core.spec import Part, Spec, content_key
from benchmark.methods import siblings

MODULE_PREFIX = "benchmark_plugin_"


class Plugin(Spec):
    """A user's file of methods, with its source, so that workers need no copy of the file."""

    file: str
    source: str
    modules: dict[str, str] = Field(default_factory=dict)
    """The source of each module that it imports from its own folder, by its path from there."""

    @classmethod
    def read(cls, path: str | Path) -> "Plugin":
        try:
            source = Path(path).read_text(encoding="utf-8-sig")
            return cls(file=str(path), source=source, modules=siblings.imported(Path(path), source))
        except (OSError, UnicodeDecodeError) as error:
            raise InputError(f"the plug-in {path} can't be read: {first_line(error)}") from None

    @property
    def version_alone(self) -> str:
        """The hash of the file without its modules. Detectors of format 1 store this version."""
        return hashlib.sha256(self.source.encode()).hexdigest()[:12]

    @property
    def version(self) -> str:
        return content_key([self.source, self.modules])[:12] if self.modules else self.version_alone

    @property
    def sources(self) -> dict[str, str]:
        """Every file that a copy of this plug-in needs."""
        return self.modules | {Path(self.file).name: self.source}

    def install(self) -> None:
        """Register each named encoder, loss and scorer of the file, versioned by its source.

        One may take a built-in's name. Its version differs, so it reuses no record of that one.
        """
        siblings.offer(Path(self.file).parent, self.modules)
        module = sys.modules.get(MODULE_PREFIX + self.version) or self._execute()
        classes = [found for found in vars(module).values() if isinstance(found, type)]
        defined = [cls for cls in classes if cls.__module__ == module.__name__]
        named = [cls for cls in defined if "name" in vars(cls)]
        methods: list[Any] = [
            cls for cls in named if issubclass(cls, Part) and hasattr(cls, "registry")
        ]
        if not methods:
            raise InputError(f"{self.file} defines no Scorer, Loss or Encoder with a `name`")
        for method in methods:
            method.version = self.version
            method.registry.add(method)

    def _execute(self) -> ModuleType:
        module = ModuleType(MODULE_PREFIX + self.version)
        module.__file__ = self.file
        sys.modules[module.__name__] = module
        try:
            exec(compile(self.source, self.file, "exec"), vars(module))
        except Exception as error:
            del sys.modules[module.__name__]
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.file]
            place = f"{self.file}, line {lines[-1]}" if lines else self.file
            raise InputError(f"{place}: {type(error).__name__}: {first_line(error)}") from None
        return module


def install_all(paths: Sequence[str | Path]) -> tuple[Plugin, ...]:
    """Read and run each file, so that suites can name its methods."""
    plugins = tuple(map(Plugin.read, paths))
    for plugin in plugins:
        plugin.install()
    return plugins
