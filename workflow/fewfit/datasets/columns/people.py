"""People's names, which only a column's name and its cells together can tell from other names."""

import re
from collections.abc import Iterable

from fewfit.datasets.columns.identifiers import FEWEST_ROWS, plain_words

ROLES = (
    "person|customer|client|patient|participant|respondent|user|member|employee|staff"
    "|student|pupil|teacher|applicant|candidate|contact|owner|holder|cardholder|author|agent|rep"
    "|manager|doctor|physician|nurse|driver|passenger|guest|host|tenant|donor|borrower|buyer"
    "|sender|recipient|parent|mother|father|spouse|child|kin|player|reviewer|assignee|caller"
    "|insured|policyholder|claimant|beneficiary|salesperson|kunde|cliente|paciente"
)
OF_A_PERSON = re.compile(
    rf"(^| )((first|last|full|given|family|middle|maiden|sur|fore|nick|screen|[fl]|{ROLES})"
    rf"( s)? ?name|name of (the )?({ROLES})|your name|(vor|nach|familien)name|prenom"
    r"|nom de famille|apellidos?|cognome|sobrenome|(voor|achter)naam|nombre completo|фио|фамилия"
    r"|имя)( \d)?$|姓名|氏名"
)
OF_ANYTHING = re.compile(r"names?( \d)?|nom|nombre|nome|naam|namn|navn|名前|名字|이름")
ROLE = re.compile(rf"(^| )({ROLES}|by|assigned to)$")
OF_A_THING = re.compile(
    r"\b(product|item|set|brand|model|title|school|company|store|shop|hospital|team|city|town"
    r"|county|place|station|airport)\b"
)
# A table with such a column is about people, and so its column "name" is too.
ABOUT_PEOPLE = re.compile(r"\b(e ?mail|phone|telephone|surname|dob|birth\w*|gender|sex|salary)\b")
# A title, a Russian patronymic, or a common Chinese or Korean surname before a given name.
SIGN = re.compile(
    r"\b(mr|mrs|ms|miss|dr|prof|herr|frau|mme)\b\.? \w|(вич|вна)\b"
    r"|^[王李张張刘劉陈陳杨楊赵趙吴吳周徐孙김이박최정]\w\w?$",
    re.IGNORECASE,
)
PARTICLES = {"al", "bin", "da", "de", "del", "della", "den", "der", "di", "dos", "du", "el"}
PARTICLES |= {"la", "le", "van", "von", "y"}
# Common given names and surnames that are seldom anything else. A sample of people has some.
COMMON = frozenset(
    re.findall(
        r"\w+",
        """aaron adam ahmed aisha alan alex alexander ali alice amanda amir amy ana andrea andreas
        andrew angela ann anna anne anthony antonio barbara ben brian carlos carmen carol catherine
        charles chloe chris christopher claire daniel david deborah diego dmitri donald edward elena
        elizabeth emily emma eric eva fatima francesco francisco george giulia giuseppe hannah hans
        hassan helen henry hiroshi ibrahim isabel ivan jack jacob james jan jane jason javier jean
        jennifer jessica joao john jonathan jorge jose joseph joshua juan julia julie karen kate
        kenneth kevin klaus laura leila liam linda lisa luca lucas lucia lucy luis manuel marco
        margaret maria marie mark marta martin mary matthew mei melissa mia michael michelle miguel
        mohamed mohammed muhammad nancy natalia nicole nina noah olga oliver olivia omar patricia
        patrick paul pedro peter pierre priya rachel rahul raj rebecca richard robert ryan samuel
        sandra sara sarah sofia sophie stefan stephen steven susan thomas timothy tom wei william
        yuki yusuf
        anderson chen clark davies davis dubois evans fernandez fischer garcia gonzalez harris
        hernandez ivanov johnson jones khan kim kowalski kumar lee lewis li liu lopez martinez meyer
        miller moore muller nguyen novak patel perez robinson rodriguez rossi sanchez santos sato
        schmidt schneider sharma silva singh smith suzuki tanaka taylor thompson wang weber williams
        wilson zhang""",
    )
)
FEWEST_NAMES, LONGEST = 3, 8  # different cells; words in one


def are_people(heading: str, cells: list[str], headings: Iterable[str]) -> bool:
    """`cells` are different ones. The column's heading is in plain words, and the table's not."""
    short = [cell for cell in cells if cell[0].isalpha() and cell.count(" ") < LONGEST]
    if len(cells) < FEWEST_NAMES or 2 * len(short) < len(cells):
        return False
    if OF_A_PERSON.search(heading):
        return True
    full = [cell for cell in short if _is_written_as_a_name(cell)]
    are_full = len(full) >= 0.7 * len(cells)
    if OF_ANYTHING.fullmatch(heading):
        are_pairs = 2 * sum(cell.count(" ") == 1 for cell in full) > len(cells) >= FEWEST_ROWS
        is_of_people = any(map(ABOUT_PEOPLE.search, map(plain_words, headings)))
        return (are_full and are_pairs) or is_of_people or _share_known(short) >= 0.15
    if ROLE.search(heading):
        return (are_full and len(cells) >= FEWEST_ROWS) or _share_known(short) >= 0.25
    return are_full and not OF_A_THING.search(heading) and _share_known(full) >= 0.4


def _is_written_as_a_name(cell: str) -> bool:
    words = [word.strip('("') for word in cell.split() if word not in PARTICLES]
    return len(words) > 1 and not any(word[:1].islower() or word == "&" for word in words)


def _share_known(cells: list[str]) -> float:
    words = ({*plain_words(cell.lower()).split()} for cell in cells)
    known = (own & COMMON or SIGN.search(cell) for cell, own in zip(cells, words, strict=True))
    return sum(map(bool, known)) / len(cells)
