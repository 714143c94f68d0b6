"""Reads C++ as text, where a compiler would be too slow or is not at hand."""

import re

INCLUDE_COMMENT_OR_LITERAL = re.compile(
    r"""(?P<include>\#[ \t]*include[ \t]*"[^"\n]*")|//[^\n]*|/\*.*?(\*/|\Z)"""
    r"""|"(\\.|[^"\\\n])*"?|'(\\.|[^'\\\n])'""",
    re.S,
)


def code_of(text: str) -> str:
    """Without comments and literals, and with every line in its place."""
    return INCLUDE_COMMENT_OR_LITERAL.sub(
        lambda match: match["include"] or " " + "\n" * match[0].count("\n"), text
    )


def bare_code(source: bytes) -> str:
    """With no comments and no white space: equal for two files that differ only in those."""
    text = INCLUDE_COMMENT_OR_LITERAL.sub(
        lambda match: "" if match[0].startswith("/") else match[0],
        source.decode("utf-8-sig", errors="replace").replace("\r", "\n"),
    )
    return "".join(text.split())
