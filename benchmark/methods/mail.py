"""Parting an e-mail's latest message from its signature and from the thread that it quotes."""

import re
from collections.abc import Sequence

from mailparser_reply import EmailMessage

LONGEST_LINE = 200
"""The parser sees only the start of each line, since a long one would take it cubic time."""
MOST_SIGN_OFF_WORDS = 4
_SIGN_OF_A_THREAD = re.compile(r"\w@\w|\d:\d\d|^>|^-{5}", re.MULTILINE)
_RULER = re.compile(r"-{5}.*-{5}|_+")
_POSTSCRIPT = re.compile(r"^p\.? ?s\b", re.MULTILINE | re.IGNORECASE)


def parts_of(mail: str, languages: Sequence[str]) -> tuple[str, str]:
    """Return the latest message, and the signature under it."""
    lines = [line.strip() for line in re.sub(r"\n\s*\n", "\n\n", mail).splitlines()]
    whole_lines = {line[:LONGEST_LINE].strip(): line for line in lines}
    starts = "\n".join(line[:LONGEST_LINE] for line in lines)
    latest, *earlier = EmailMessage(starts, list(languages), keep_hyphen_lists=True).read().replies
    if earlier and not any(_SIGN_OF_A_THREAD.search(reply.content) for reply in earlier):
        return mail, ""  # lines such as `From: London` and `To: Paris` only look like a header
    if _RULER.fullmatch(latest.content.strip()):
        return mail, ""  # the line `----- Forwarded message -----` alone: the request follows it

    def unquoted(text: str) -> str:
        kept = (line for line in text.splitlines() if not line.startswith(">"))
        return "\n".join(whole_lines.get(line, line) for line in kept).strip()

    # The parser counts the line under a block of headers as one of them, so such a block stays.
    body = latest.content if "\n" in (latest.headers or "") else latest.full_body
    message, signature = unquoted(body), unquoted(latest.signatures or "")
    if _is_signature(signature):
        return message.removesuffix(signature).strip(), signature
    return message, ""


def _is_signature(text: str) -> bool:
    """Check the parser, which takes even `Thanks, but where is my order?` for a sign-off."""
    is_sign_off = len(text.partition("\n")[0].split()) <= MOST_SIGN_OFF_WORDS
    return is_sign_off and "?" not in text and not _POSTSCRIPT.search(text)
