"""What identifies a person is an id, and what describes one is a feature."""

import numpy as np
import pandas as pd
import pytest

from reading import cells, csv_text, kinds, read

GIVEN = ["Ana", "Zoltan", "Mei", "Kwame", "John", "Ingeborg", "Tariq", "Sarah"]
FAMILY = ["Okafor", "Lindqvist", "Garcia", "Moreau", "Haddad"]
KINDS = ["Blue", "Steel", "Large", "Folding", "Oak", "Travel", "Soft", "Round"]
THINGS = ["Chair", "Lamp", "Kettle", "Table", "Mirror"]
TOWNS = ["New York", "San Jose", "St. Louis", "Charlotte", "Los Angeles", "Sofia", "Santa Ana"]
TOWNS += ["Cape Town", "Buenos Aires", "Kuala Lumpur", "Hong Kong", "Tel Aviv"]


def column(cell, repeats=8):
    """Of 40 people, each of whom has a number of six digits."""
    numbers = np.random.default_rng(0).integers(10**5, 10**6, 40).tolist()
    return [cell(place, number) for place, number in enumerate(numbers)] * repeats


def full_name(place, _):
    return f"{GIVEN[place % 8]} {FAMILY[place // 8]}"


def card(start):
    doubled = "".join(str(int(digit) * (2 - at % 2)) for at, digit in enumerate(start[::-1]))
    return f"{start}{-sum(map(int, doubled)) % 10}"


def table_with(tmp_path, name, texts, **options):
    content = csv_text(**{name: texts}, z=np.arange(len(texts)) % 7)
    return read(tmp_path / "a.csv", content, **options)


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        ("a", lambda i, n: f"user{n}@example.org"),
        ("a", lambda i, n: f"{full_name(i, n)} <u{n}@example.org>"),
        ("a", lambda i, n: f"u{n}@example.org" if i % 2 else f"+44 7700 {n}"),
        ("a", lambda i, n: f"+447700{n}"),
        ("a", lambda i, n: f"(202) 555-01{i:02}"),
        ("a", lambda i, n: f"202.555.01{i:02} x{i}"),
        ("a", lambda i, n: f"07700{n}"),
        ("a", lambda i, n: f"030/{n}"),
        ("a", lambda i, n: f"447700{n}"),
        ("a", lambda i, n: f"192.0.2.{i}"),
        ("a", lambda i, n: f"2001:db8::{i:x}"),
        ("a", lambda i, n: f"DE00 0000 0000 0000 00{i:02} 00"),
        ("a", lambda i, n: f"4000 0000 0000 {n % 9000 + 1000}"),
        ("a", lambda i, n: f"4000000000{n}"),
        ("a", lambda i, n: f"**** **** **** {n % 9000 + 1000}"),
        ("a", lambda i, n: f"900-{i:02}-{n % 9000 + 1000}"),
        ("a", lambda i, n: f"{i + 1} {FAMILY[i % 5]} Road, {TOWNS[i % 12]}"),
        ("a", lambda i, n: f"{FAMILY[i % 5]}straße {i + 1}"),
        ("a", lambda i, n: f"{FAMILY[i // 8]}, Mrs. {GIVEN[i % 8]} Louise"),
        ("a", lambda i, n: card(f"4{n}" + "0" * (5 + i % 4))),
        ("a", lambda i, n: f"{i + 1} {FAMILY[i % 5]} Heights, {TOWNS[i % 12]}, TX 7{n // 100}"),
        ("location", lambda i, n: f"{i + 1} {FAMILY[i % 5]} Heights"),
        ("user", lambda i, n: f"{FAMILY[i % 5].lower()}_{i}"),
        ("name", lambda i, n: "王" + chr(0x4E00 + i)),
        ("phone", lambda i, n: f"2025{n}"),
        ("Teléfono", lambda i, n: f"600{n}.0"),
        ("mobile", lambda i, n: f"9876{n}"),
        ("AccountNumber", lambda i, n: n),
        ("account #", lambda i, n: n),
        ("account", lambda i, n: f"12{n}"),
        ("insurance_no", lambda i, n: f"K{n}"),
        ("patient_id", lambda i, n: i + 1),
        ("patient", lambda i, n: f"P{i:03}"),
        ("home address", lambda i, n: f"The Old Mill, {TOWNS[i % 12]} AB{i} 2CD"),
        ("name", full_name),
        ("name", lambda i, n: f"{GIVEN[i % 8]} de la {FAMILY[i // 8]} {FAMILY[i % 5]}".lower()),
        ("name", lambda i, n: f"Person {i}x"),
        ("surname", lambda i, n: FAMILY[i % 5]),
        ("Customer Name", lambda i, n: full_name(i, n).upper()),
        ("handled by", full_name),
        ("姓名", lambda i, n: "王" + chr(0x4E00 + i)),
    ],
)
def test_an_identifier_is_an_id_though_it_repeats_and_is_often_not_given(tmp_path, name, cell):
    for texts in column(cell), column(cell) + ["not given"] * 500:
        table = table_with(tmp_path, name, texts)
        assert kinds(table)[name] == "id"
        assert [each.name for each in table.schema.columns] == ["z"]
        assert f'"{texts[0]}"' not in str([table.notes, table.readings])


@pytest.mark.parametrize(
    ("name", "cell", "kind"),
    [
        ("account balance", lambda i, n: f"12{n}", "numeric"),
        ("insurance", lambda i, n: n // (i + 1), "numeric"),
        ("revenue", lambda i, n: f"12345{n}", "numeric"),
        ("a", lambda i, n: f"+{n}.25", "numeric"),
        ("a", lambda i, n: f"{i + 1} {n // 1000} {n % 900 + 100}", "numeric"),
        ("a", lambda i, n: f"1700{n}", "numeric"),
        ("a", lambda i, n: f"1700{n}123", "numeric"),
        ("a", lambda i, n: f"2024010112{i:02}00", "numeric"),
        ("phone", lambda i, n: i % 2, "numeric"),
        ("phone", lambda i, n: f"Pixel {i % 9}", "nominal"),
        ("a", lambda i, n: f"0{i % 9 + 1}/0{i // 9 + 1}/2024", "date"),
        ("a", lambda i, n: f"0{i % 9 + 1}-11-2024 10:{i:02}", "date"),
        ("a", lambda i, n: f"{i % 5 + 1}0000-{i % 5 + 1}9999", "nominal"),
        ("a", lambda i, n: f"{i % 3 + 2} wheel drive", "numeric"),
        ("app version", lambda i, n: f"12.0.{i % 4}.1", "nominal"),
        ("email", lambda i, n: f"Please write to u{n}@example.org about my order", "text"),
        ("city", lambda i, n: TOWNS[i % 12], "nominal"),
        ("a", lambda i, n: TOWNS[i % 12], "nominal"),
        ("address", lambda i, n: TOWNS[i % 12], "nominal"),
        ("customer", lambda i, n: ["Small Business", "Home Office", "Big Firm"][i % 3], "nominal"),
        ("subject", lambda i, n: f"{KINDS[i % 8]} Studies{i // 8}", "nominal"),
        ("product_name", lambda i, n: f"{KINDS[i % 8]} {THINGS[i // 8]}", "nominal"),
        ("name", lambda i, n: f"{KINDS[i % 8]} {THINGS[i // 8]} with a spare part", "text"),
    ],
)
def test_features_that_look_like_identifiers_stay(tmp_path, name, cell, kind):
    assert kinds(table_with(tmp_path, name, column(cell)))[name] == kind


def test_a_name_beside_a_sex_is_a_person_s(tmp_path):
    names = column(lambda i, n: f"Xa{chr(97 + i % 8)} Yo{chr(97 + i // 8)} Zu", repeats=1)
    assert kinds(table_with(tmp_path, "name", names))["name"] == "text"
    table = read(tmp_path / "b.csv", csv_text(name=names, sex=list("fm") * 20))
    assert kinds(table)["name"] == "id"


def test_typed_files_hide_no_identifier(tmp_path):
    frame = pd.DataFrame({"phone": column(lambda i, n: 447700e6 + n), "y": list("ab") * 160})
    frame["a"], frame["z"] = pd.Categorical(column(lambda i, n: f"u{n}@example.org")), 1
    frame.to_parquet(tmp_path / "a.parquet")
    assert list(kinds(read(tmp_path / "a.parquet")).values()) == ["id", "target", "id", "numeric"]


@pytest.mark.parametrize("kind", ["nominal", "numeric", "text"])
def test_an_option_overrules_the_guess(tmp_path, kind):
    phones = column(lambda i, n: f"2025{n}")
    table = table_with(tmp_path, "phone", phones, **{kind: ["phone"]})
    assert kinds(table)["phone"] == kind
    assert list(map(int, cells(table, "phone"))) == list(map(int, phones))
