"""What a -G build takes from the same file compiled without -G, so that both get one verdict."""

import re

KERNEL = re.compile(r"\.entry\s.*?(?=\.entry\s|\.func\s|\Z)", re.DOTALL)
STATEMENT = re.compile(r"^\s*(?:@\S+\s+)?([a-z][\w.:]*)\s+([^;]*);", re.MULTILINE)
ADDRESS_NAME = re.compile(r"%rd\d+|\w+_param_\d+")


def read_only_parameters(ptx: str) -> str:
    """A directive for each pointer parameter of a kernel whose loads all use the read-only cache,
    as those through `const __restrict__` do. With -G, nothing shows that qualifier."""
    cached: set[str] = set()
    plain: set[str] = set()
    for kernel in KERNEL.findall(ptx):
        origins: dict[str, set[str]] = {}  # the parameters that each register may come from
        for opcode, operands in STATEMENT.findall(kernel) * 2:  # twice, for loops
            target, *_ = operands.partition(",")
            sources: set[str] = set()
            for name in ADDRESS_NAME.findall(operands[len(target) :]):
                sources |= origins.get(name, set()) if name[0] == "%" else {name}
            if opcode.startswith(("ld.param", "cvta", "mov", "add", "sub", "mad", "selp")):
                origins.setdefault(target, set()).update(sources)
            elif opcode.startswith("ld"):
                (cached if ".nc" in opcode else plain).update(sources)
    return "".join(f".read_only {name};\n" for name in sorted(cached - plain))
