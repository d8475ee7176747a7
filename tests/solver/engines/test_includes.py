import re

import pytest
from Cython.Compiler.Main import CompilationOptions, compile_single, default_options

from tests.support.data import ROOT

ENGINES = ROOT / "solver/engines"


def with_its_needs(include, found):
    """The includes that it names, and theirs, each after all that it needs."""
    needs = re.search(r"^# Needs (.+?)\.$", include.read_text(), re.MULTILINE | re.DOTALL)[1]
    for name in re.findall(r"[\w/]+\.pxi", needs):
        with_its_needs(ENGINES / name if "/" in name else include.with_name(name), found)
    return found.setdefault(include) or found


@pytest.mark.processes
@pytest.mark.parametrize("include", sorted(ENGINES.rglob("*.pxi")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_an_include_compiles_with_only_what_it_says_it_needs(include, tmp_path):
    source = tmp_path / "alone.pyx"
    source.write_text("".join(f'include "{each}"\n' for each in with_its_needs(include, {})))
    options = CompilationOptions(default_options, language_level=3)
    assert compile_single(str(source), options, "alone").num_errors == 0
