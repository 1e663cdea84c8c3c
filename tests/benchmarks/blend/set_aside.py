"""The third of the wide sets that FewFit never learns from, chosen by a hash of their names."""

from hashlib import sha256

from fewfit.datasets.catalogue import groups

# These share a source, a subject or some rows, so each family stays on one side.
FAMILIES = [
    ["jm1", "kc1", "kc2", "pc1"],
    ["letter", "optdigits", "pendigits", "semeion"],
    ["wine-quality-red", "wine-quality-white"],
    ["lymphography", "primary-tumor"],
    ["lsvt", "parkinson-speech", "parkinsons"],
    ["ecoli", "yeast"],
    ["credit-card", "credit-scoring", "hmda", "lending-club"],
    ["school-programme", "school-track"],
    ["health-insurance", "smoke-ban"],
    ["satimage", "segment", "texture", "wilt"],
]


def family_of(name):
    return next((family[0] for family in FAMILIES if name in family), name)


def set_aside():
    wide = groups()["wide"]
    chosen = []
    for family in sorted({*map(family_of, wide)}, key=lambda name: sha256(name.encode()).digest()):
        if 3 * len(chosen) < len(wide):
            chosen += [name for name in wide if family_of(name) == family]
    return sorted(chosen)


def to_learn_from():
    return [name for name in groups()["paper"] + groups()["wide"] if name not in set_aside()]
