"""A text as a person sees it: without its markup, and with words for its emoji."""

import html
import re
import unicodedata
from html.parser import HTMLParser

# A cell is HTML only if it has a tag that prose would not, so "a <b and c> d" stays as it is.
SURE_TAG = re.compile(
    r"""</[a-z][\w:-]*\s*>|<(br|hr|p|li)\s*/?>|<[a-z][\w:-]*\s+[\w:-]+=["'\w]|<!--|<!doctype""",
    re.IGNORECASE,
)
INLINE = {"a", "abbr", "b", "big", "code", "em", "font", "i", "mark", "s", "small", "span"}
INLINE |= {"strong", "sub", "sup", "u", "wbr"}
UNSEEN = ("style", "script")
ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,30});", re.IGNORECASE)
FORUM_TAG = re.compile(r"\[/?(b|i|u|url|img|quote|code|color|size)(=[^\]\n]{1,500})?\]", re.I)

FACES = {":)": "🙂", ":-)": "🙂", ";)": "😉", ";-)": "😉", ":D": "😀", ":(": "🙁", ":-(": "🙁"}
FLAG, SKIN_TONES = "[\U0001f1e6-\U0001f1ff]{2}", "\U0001f3fb-\U0001f3ff"
EMOJI = re.compile(
    f"({FLAG}|[\u231a-\u23ff\u2600-\u27bf\u2b05-\u2b55\U0001f000-\U0001faff])"
    f"[{SKIN_TONES}\ufe0f\u200d]*"
)
FACE = re.compile(r"(?<!\S)[:;]-?[()D](?!\S)")
MAY_CHANGE = r"[<&\[\x{231a}-\x{2b55}\x{1f000}-\x{1faff}]|[:;]-?[()D]"  # for Arrow, to pick texts


def as_seen(text: str) -> str:
    """Tags and styles would outweigh the words, and a single character counts for too little."""
    seen = FACE.sub(lambda face: FACES.get(face[0], face[0]), _without_markup(text))
    seen = EMOJI.sub(lambda found: f" {_name(found[1])} ", seen)
    return text if seen == text else " ".join(seen.split())


def _without_markup(text: str) -> str:
    if not SURE_TAG.search(text):  # its tags may be escaped too
        text = ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if SURE_TAG.search(text):
        page = _Page()
        page.feed(text.replace("<![", "<!"))  # the parser raises an error at some such sections
        page.close()
        text = "".join(page.parts)
    return FORUM_TAG.sub(" ", text) if "[/" in text else text


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._is_seen = True

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._is_seen = tag not in UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self.parts.append("" if tag in INLINE else " ")
        self._is_seen = True

    def handle_data(self, data: str) -> None:
        if self._is_seen:
            self.parts.append(data)


def _name(emoji: str) -> str:
    """One word, such as thumbs_up_sign, so that a reason names the emoji and not a part of it."""
    names = [unicodedata.name(character, character).lower() for character in emoji]
    if len(names) > 1:
        return "flag_" + "".join(name[-1] for name in names)
    return re.sub(r"[ -]", "_", names[0])
