"""Columns that identify a person. They are ids however often a cell repeats."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from fewfit.datasets.columns.identifiers import FEWEST_ROWS, plain_words
from fewfit.datasets.columns.people import are_people
from fewfit.datasets.sheets.cells import Cells

SAMPLE, LONGEST = 100, 200  # different cells; characters in one
PLAIN_NUMBER = re.compile(r"-?(\d{1,3}|\d*[.,]\d*[1-9]\d?)|-\d+")  # which identifies no one
MAIL = r"[\w.%+'-]+@[\w-]+(\.[\w-]+)+"
OCTET = r"(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d|x+|\*)"
STREETS = (
    r"street|st|road|rd|avenue|ave|lane|ln|drive|dr|boulevard|blvd|way|court|ct|close|place|pl"
    r"|terrace|crescent|square|gardens|highway|parkway|circle|trail"
)
# What a cell's form shows, whatever its column is called.
FORMS = {
    "e-mail addresses": rf"((mailto:|[^<>@]{{0,60}}<)?{MAIL}>?[,; ]*)+",
    "phone numbers": (
        r"(tel:? ?)?(?=(\D*\d){9})"
        r"(\+(?!\d+\.\d+$)\d[\d ()./-]{7,20}|(00)?1?[-. ]?\(\d{2,5}\)[\d .-]+"
        r"|(001-|1[-. ])?\d{3}[-. ]\d{3,4}[-. ]\d{4}|0[1-9]\d{8,9}|0[1-9]([ .]\d\d){4}"
        r"|0\d{2,4}([-/ ]+\d{2,8}){1,4}|0\d([- ]\d{3,4}){2})( ?(x|ext\.?) ?\d+)?"
    ),
    "network addresses": (
        rf"[1-9]\d{{1,2}}(\.{OCTET}){{3}}([:/]\d+)?|([\da-f]{{1,4}}:){{7}}[\da-f]{{1,4}}"
        r"|[\da-f:]*[\da-f]::[\da-f:.]*|([\da-f]{2}[:-]){5}[\da-f]{2}"
    ),
    "account, card or insurance numbers": (
        r"[a-z]{2}\d\d ?[a-z\d]{4}( ?\d{4}){2}( ?[a-z\d]{1,4}){0,5}|\d{4}([- ]\d{4,6}){2,3}"
        r"|\d{0,6}[*x•][*x• -]{3,}\d{4}|\d{3}-\d\d-\d{4}|[a-z]{2}( ?\d\d){3} ?[a-dt]"
        r"|\d{3}\.\d{3}\.\d{3}-\d\d"
    ),
    "street addresses": (
        rf"((flat|apt|unit)\.? \w+, )?\d+[a-z]?,? (\S+ ){{1,3}}({STREETS})\.?(,.*| \S+ #?\d+.*)?"
        r"|[^\d,]{2,30}(stra(ss|ß)e|str\.|weg|gasse|allee|platz|straat|laan|gatan|vägen|vej)"
        r" \d+\w?(,.*)?|\d+\w?,? (rue|avenue|boulevard|chemin) .*"
        r"|(calle|avenida|rua|ul\.) [^\d]{2,40} \d+\w?(,.*)?|p\.? ?o\.? box \d+.*"
        r"|((flat|studio) )?\d+\w? .{5,80} ([a-z]{2} \d{5}(-\d{4})?|[a-z]{1,2}\d\w? \d[a-z]{2})"
    ),
}
SHAPES = {what: re.compile(form, re.IGNORECASE) for what, form in FORMS.items()}

NUMBER = r" ?(number|no|nr|num|nummer|id|ref|digits)"
PHONE = re.compile(
    rf"(^| )((tele|cell|mobile|home|work)?phone|tel|fax|msisdn|whatsapp|tele(fo+n[eo]?)|celular"
    rf"|телефон)({NUMBER})?( (\d|home|work|mobile))?$|(mobile|cell|contact|handy){NUMBER}"
    r"|电话|電話|手机"
)
ACCOUNTS = (
    "account|acct|acc|card|cc|insurance|policy|member(ship)?|licen[cs]e|tax|national|medicare"
    "|medical record|social security|loyalty|konto|versicherungs?"
)
ACCOUNT = re.compile(
    rf"(^| )(({ACCOUNTS}|personal|ni){NUMBER}|(iban|ssn|nino|nhs|mrn|passport|cpf|dni|bsn|pesel"
    rf"|aadhaa?r|ip|ip addr(ess)?|imei)({NUMBER})?)$"
)
# "insurance" may be a premium, so under these names the cells must be long and of one length.
MAYBE_ACCOUNT = re.compile(rf"(^| )({ACCOUNTS}|mobile|cell|contact|handy|pan|caller)$")
PERSON = "(patient|subject|participant|customer|client|user|employee|student|person)"
PERSONS_ID, CODE = re.compile(rf"(^| ){PERSON}{NUMBER}$"), re.compile(r"[A-Za-z]{1,4}[-_]?\d{2,}")
NAMES_PEOPLE = re.compile(PERSON)
ADDRESS = re.compile(
    r"(^| )(address|addr|street|residence|adresse|anschrift|stra(ss|ß)e|adres|direccion|domicilio"
    r"|indirizzo|endereco|адрес)( ?(line)? ?\d)?$|住所|地址"
)
PLACE = re.compile(r"(^| )(location|home|destination|(ship|bill|deliver) to)$")
HOUSE = re.compile(r"\d+\w?,? [A-Z]\S+ [A-Z]")
# Long numbers under these names are amounts, times or things.
NO_ONES = re.compile(
    r"\b(amount|total|sum|balance|limit|price|cost|value|revenue|sales|turnover|income|spend|budget"
    r"|assets|cap|gdp|population|volume|count|size|bytes|hz|time|timestamp|ts|date|at|epoch"
    r"|product|barcode|ean\d*|gtin|upc|isbn\d*|sku)s?\b"
)
# Milliseconds and finer since 1970, or a date and time written together.
MOMENT = re.compile(r"[12]\d{12}(\d{3}){0,2}|(19|20)\d\d[01]\d[0-3]\d(\d\d){2,3}")
VERSION = re.compile(r"\b(version|ver|build|release|firmware)\b")


def personal_content(cells: Cells, headings: Iterable[str]) -> str | None:
    """What the column holds, such as "phone numbers". `headings` are those of all the columns.

    Each different cell counts once, so "not given" in most of the rows changes nothing.
    """
    step = 1 + len(cells.texts) // SAMPLE
    heading = plain_words(cells.name.replace("#", " no"))
    if not NAMES_PEOPLE.search(heading) and _are_plain_numbers(cells, step):
        return None
    some = [*dict.fromkeys(cells.texts[::step].filter(cells.filled[::step]).to_pylist())]
    if len(some) > FEWEST_ROWS and _numbers_people(heading, some):
        return "personal numbers"
    if not some or _most(some, lambda cell: len(cell) > LONGEST or PLAIN_NUMBER.fullmatch(cell)):
        return None
    some = [_whole(cell[:LONGEST]) for cell in some]
    found = _by_heading(heading, some) or _by_form(heading, some)
    return found or ("people's names" if are_people(heading, some, headings) else None)


def _are_plain_numbers(cells: Cells, step: int) -> bool:
    """Most of the sample, as far as shows without a look at each cell."""
    if len(cells.texts) > 10 * SAMPLE:  # then the sample itself is quicker
        return False
    plain = np.count_nonzero(cells.match(f"^(?:{PLAIN_NUMBER.pattern})$")[::step])
    filled = np.count_nonzero(cells.filled[::step])
    # Equal texts count once, so short of all of them, it takes a majority of different ones.
    return bool(
        plain == filled or (2 * plain > filled and len(cells.texts.unique()) == len(cells.texts))
    )


def _numbers_people(heading: str, cells: list[str]) -> bool:
    """As any values of "patient id" do, and codes such as P037 under "patient"."""
    if heading == "user":
        return _most(cells, lambda cell: " " not in cell)
    if re.fullmatch(PERSON, heading):
        return _most(cells, CODE.fullmatch)
    return bool(PERSONS_ID.search(heading))


def _by_heading(heading: str, cells: list[str]) -> str | None:
    def have_digits(fewest: int) -> bool:
        return _most(cells, lambda cell: _digits(cell) >= fewest and cell.count(" ") < 8)

    if PHONE.search(heading) and have_digits(7):
        return "phone numbers"
    if ACCOUNT.search(heading) and have_digits(4):
        return "personal numbers"
    if ADDRESS.search(heading) and _most(cells, _may_be_an_address):
        return "addresses"
    if PLACE.search(heading) and len(cells) >= FEWEST_ROWS and _most(cells, HOUSE.match):
        return "addresses"
    may_be_account = MAYBE_ACCOUNT.search(heading) and not NO_ONES.search(heading)
    if may_be_account and (_width(cells) >= 7 or have_digits(12)):
        return "personal numbers"
    return None


def _by_form(heading: str, cells: list[str]) -> str | None:
    if _most(cells, str.isdecimal) and not _most(cells, lambda cell: cell[0] == "0"):
        # Amounts differ in length, and so many digits are seldom anything else.
        is_long = len(cells) >= FEWEST_ROWS and (
            11 <= _width(cells) <= 16 or _most(cells, _is_card)
        )
        is_other = NO_ONES.search(heading) or _most(cells, MOMENT.fullmatch)
        return "long numbers, as of phones or cards" if is_long and not is_other else None
    shapes = Counter(
        what for cell in cells for what, shape in SHAPES.items() if shape.fullmatch(cell)
    )
    if len(cells) < FEWEST_ROWS:
        del shapes["street addresses"]  # so few may be "2 wheel drive" and "4 wheel drive"
    if 2 * shapes.total() < len(cells) or VERSION.search(heading):
        return None
    return shapes.most_common(1)[0][0]


def _most(cells: list[str], is_so: Callable[[str], object]) -> bool:
    return 2 * sum(1 for cell in cells if is_so(cell)) > len(cells)


def _whole(cell: str) -> str:
    """A gap among long numbers makes a program store them all as floats."""
    if cell[0].isdecimal() and re.fullmatch(r"\d(\.\d+)?[eE]\+?(0?\d|1\d)", cell):
        return f"{float(cell):.0f}"
    return cell.removesuffix(".0") or cell


def _digits(cell: str) -> int:
    return sum(map(str.isdecimal, cell))


def _width(cells: list[str]) -> int:
    """How many digits nearly all the codes among these have, or else 0. Round numbers are none."""
    codes = [cell for cell in cells if re.fullmatch(r"[\w -]*\d(?<!000)[A-Z]?", cell)]
    if 2 * len(codes) <= len(cells):
        return 0
    width, count = Counter(map(_digits, codes)).most_common(1)[0]
    return width if count >= 0.95 * len(codes) else 0


def _is_card(cell: str) -> bool:
    """A card's last digit checks the others (Luhn's rule)."""
    if not (cell.isdecimal() and 12 <= len(cell) <= 19):
        return False
    doubled = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(cell)))
    return sum(each // 10 + each % 10 for each in doubled) % 10 == 0


def _may_be_an_address(cell: str) -> bool:
    """With a house number or the kind of street, unlike a town alone."""
    has_number = _digits(cell) and any(map(str.isalpha, cell))
    return bool(has_number or re.search(rf" ({STREETS})\b", cell, re.IGNORECASE))
