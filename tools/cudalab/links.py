"""The links in the course's Markdown pages."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterator

# Code comes first, so that nothing in it is taken for a link.
CODE_OR_LINK = re.compile(
    r"^```.*?^```|`[^`\n]*`"
    r"|(?P<is_image>!?)\[(?P<text>(?:[^][]|\[[^][]*\])*)\]\((?!https?:|mailto:)(?P<target>[^)]+)\)",
    re.M | re.S,
)
# Gives the target of a link that is written as [label] or [text][label].
DEFINITION = re.compile(r"^\[(?P<label>[^]]+)\]: +(?!https?:|mailto:)(?P<target>\S+).*\n?", re.M)


def links_in(text: str) -> Iterator[str]:
    matches = [*CODE_OR_LINK.finditer(text), *DEFINITION.finditer(text)]
    return (match["target"] for match in matches if match["target"])


def path_of(link: str, page: str) -> str:
    """The file or folder that a link names. Both paths are from the top of the course."""
    file = link.partition("#")[0]
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), file)) if file else page


def without_dead_links(text: str, page: str, exists: Callable[[str], bool]) -> str:
    """A link to what does not exist becomes its own text, and such a picture is dropped."""

    def mended(match: re.Match[str]) -> str:
        if not match["target"] or exists(path_of(match["target"], page)):
            return match[0]
        return "" if match["is_image"] else match["text"]

    for definition in DEFINITION.finditer(text):
        if not exists(path_of(definition["target"], page)):
            label = re.escape(definition["label"])
            text = text.replace(definition[0], "")
            text = re.sub(
                rf"\[([^][]*)\]\[{label}\]|(?<![]\w])\[({label})\](?![([])", r"\1\2", text
            )
    return CODE_OR_LINK.sub(mended, text)
