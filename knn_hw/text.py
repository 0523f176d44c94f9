"""Users' text (labels, column names) in forms that stay text in every generated language."""

import re
import unicodedata
from collections.abc import Iterable

# Left out: whatever ends a comment, continues a line, or starts an escape, a trigraph, a macro,
# a pragma or a documentation tag in one of the targets.
_UNSAFE_IN_COMMENT = re.compile(r"[^A-Za-z0-9 _.,:;+\-=()\[\]<>/%#&!'|~^]")
_COMMENT_CHARACTERS = 120
_STEM_CHARACTERS = 32  # with a prefix, still within the 63 that C and MATLAB tell apart


def comment(text: object) -> str:
    """`text` as one line of ASCII that is safe inside any comment or docstring.

    It comes in single quotes, so that it cannot open a comment with a tool's directive.
    """
    whole = str(text)
    shown = _UNSAFE_IN_COMMENT.sub(
        lambda match: f"<U+{ord(match[0]):04X}>", whole[:_COMMENT_CHARACTERS]
    )
    return f"'{shown}{'...' if len(whole) > _COMMENT_CHARACTERS else ''}'"


def identifiers(texts: Iterable[object], prefix: str) -> tuple[str, ...]:
    """A lower-case ASCII name `prefix_words` for each text, no two alike.

    None has a double or trailing underscore, and the prefix keeps them clear of keywords. A text
    with no usable letter takes its position, and so does the later of two that clash, as a suffix.
    """
    names: dict[str, None] = {}
    for position, text in enumerate(texts):
        name = f"{prefix}_{_stem(str(text)) or position}"
        while name in names:
            name += f"_{position}"
        names[name] = None
    return tuple(names)


def _stem(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold()).encode("ascii", "ignore").decode()
    signed = re.sub(r"^-(?=\d)", "minus ", letters.lower())  # labels -1 and 1 stay apart
    return "_".join(re.findall(r"[a-z0-9]+", signed))[:_STEM_CHARACTERS].rstrip("_")
