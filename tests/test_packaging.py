import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.support.data import ROOT


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_the_packages_imported_are_those_declared():
    imported = {"uvloop"}  # Uvicorn imports it, by the name that we give.
    for path in (path for folder in ("api", "cli", "solver", "worker") for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    providers = packages_distributions()
    needed = {normalised(providers[name][0]) for name in imported - {"caddie", *sys.stdlib_module_names}}
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert needed == set(map(normalised, declared))
