"""Millions of distinct stacks over few functions: the parser and compiler recurse on their input.

Compiles the top level of the standard library and keeps an index of the names in it.
"""

import ast
import collections
import sysconfig
from pathlib import Path

modules_using = collections.defaultdict(set)
for source in sorted(Path(sysconfig.get_path("stdlib")).glob("*.py")):
    module = ast.parse(source.read_bytes(), source.name)
    code = compile(module, source.name, "exec", optimize=2)
    for statement in module.body[::2]:
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                modules_using[node.id].add(code.co_filename)
print(len(modules_using), "names")
