"""The modules that a plug-in imports from beside it. They are read once, and run from that copy."""

import ast
import site
import sys
from collections.abc import Iterator, Mapping
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path, PurePosixPath
from types import ModuleType


def imported(plugin: Path, source: str) -> dict[str, str]:
    """Return the source of each module beside the plug-in that it imports, directly or not."""
    found: dict[str, str] = {}
    waiting = [(PurePosixPath(plugin.name), source)]
    while waiting:
        for name in _imports(*waiting.pop()):
            for path in _files_of(name) if not _is_installed(name[0]) else ():
                file = plugin.parent / path
                if str(path) not in found and file != plugin and file.is_file():
                    found[str(path)] = file.read_text(encoding="utf-8-sig")
                    waiting.append((path, found[str(path)]))
    return found


def _imports(path: PurePosixPath, source: str) -> Iterator[list[str]]:
    """Yield each imported name that may be a module, split at its dots."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except SyntaxError:  # running the file reports it, with its line
        return
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            package = list(path.parts[: -node.level]) if node.level else []
            module = node.module.split(".") if node.module else []
            yield from ([*package, *module, alias.name] for alias in node.names)


def _is_installed(name: str) -> bool:
    """Whether a module of this name is installed. A file beside a plug-in must not hide it."""
    if name == "benchmark" or name in sys.stdlib_module_names:
        return True
    return bool(PathFinder.find_spec(name, [*site.getsitepackages(), site.getusersitepackages()]))


def _files_of(name: list[str]) -> Iterator[PurePosixPath]:
    """Yield each file that importing this dotted name could run."""
    for length in range(1, len(name) + 1):
        path = PurePosixPath(*name[:length])
        yield from (path.with_suffix(".py"), path / "__init__.py")


def offer(folder: Path, modules: Mapping[str, str]) -> None:
    """Make `import` take these sources, in place of any version that it has run before."""
    offered: dict[str, tuple[Path, str]] = {}
    for path, source in modules.items():
        parts = PurePosixPath(path).with_suffix("").parts
        for length in range(1, len(parts)):  # a folder is a package even with no __init__.py
            package = parts[:length]
            offered.setdefault(".".join(package), (folder.joinpath(*package, "__init__.py"), ""))
        offered[".".join(parts).removesuffix(".__init__")] = (folder / path, source)
    if not offered.items() <= _IMPORTER.sources.items():
        for name in offered:
            sys.modules.pop(name, None)
        _IMPORTER.sources |= offered
    if offered and _IMPORTER not in sys.meta_path:
        sys.meta_path.insert(0, _IMPORTER)


class _Importer(Loader):
    """Imports modules from their sources in memory, since a worker may not have the files."""

    def __init__(self) -> None:
        self.sources: dict[str, tuple[Path, str]] = {}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        is_package = self.sources[name][0].name == "__init__.py"
        return ModuleSpec(name, self, is_package=is_package)

    def exec_module(self, module: ModuleType) -> None:
        file, source = self.sources[module.__name__]
        module.__file__ = str(file)
        exec(compile(source, file, "exec"), vars(module))


_IMPORTER = _Importer()
