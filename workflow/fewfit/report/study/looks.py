"""A classifier's colour and marker, which depend on its name alone."""

import zlib
from dataclasses import dataclass

# Okabe and Ito's colours for colour-blind readers, without the yellow that fades on white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
# Darker ones from Paul Tol's "muted" scheme, which set a user's classifiers apart.
OWN_COLOURS = ("#882255", "#332288", "#999933", "#117733", "#aa4499")

# Each marker as matplotlib names it, and the size that evens out their weights.
MARKERS = (
    ("o", 1.0),
    ("s", 0.9),
    ("^", 1.1),
    ("D", 0.85),
    ("v", 1.1),
    ("P", 1.15),
)
OWN_MARKERS = (
    ("X", 1.15),
    ("<", 1.1),
    (">", 1.1),
    ("p", 1.1),
    ("h", 1.1),
)

# Lengths of dash and gap, in line widths. They tell apart two leaders that share a colour.
DASHES = ((), (4, 1.2), (1, 1), (4, 1, 1, 1), (2, 1), (7, 1.2))

# Six to a line, one of each colour. Those that often lead together differ in colour and in marker.
BUILT_IN = (
    *("W-RF40", "NB-EF-BG", "W-VFI-N", "NB-EW-BG", "W-BN", "W-RF10"),
    *("W-NB-S", "W-ADT", "W-Log100", "NB-EW-M", "NB-EF-M", "NB-M-BG"),
    *("W-VFI", "SNB-M-M", "SNB-EF-BG", "W-NB-NS", "SNB-EW-BG", "NB-M-M"),
    *("SNB-EF-M", "SNB-EW-M", "SNB-M-BG", "W-SCart", "W-J48", "Majority"),
    *("LDA", "SVM-RBF", "Gradient-Boosting", "MLP-32", "Extra-Trees", "Logistic-L2"),
    *("QDA", "1-NN", "10-NN", "k-NN"),
)
VARIANTS = tuple(
    f"FewFit-{each}"
    for each in ("Margin", "Active", "Coverage", "Weighted", "Entropy", "Unlabelled", "Likeliest")
)
STREAM_LEARNERS = (
    *("Hoeffding-FewFit", "Hoeffding-Adaptive", "Hoeffding-Bayes", "Hoeffding-Majority"),
    *("NB-Incremental", "Last-Label", "FewFit-Stream"),
)


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    scale: float
    dashes: tuple[float, ...] = ()


def look_of(name: str) -> Look:
    if name == "FewFit":
        return Look("#000000", "*", 1.6)
    if name == "FewFit-Stream":
        return Look("#000000", *OWN_MARKERS[3])
    if name == "Last-Label":
        return Look(COLOURS[5], *OWN_MARKERS[0], DASHES[2])
    for shift, group in enumerate([VARIANTS, STREAM_LEARNERS]):
        if name in group:  # a group is all in one study, and so must all differ
            place = group.index(name)
            marker = OWN_MARKERS[(place + 2 * shift) % len(OWN_MARKERS)]
            return Look(COLOURS[place % len(COLOURS)], *marker)
    if name in BUILT_IN:
        line, place = divmod(BUILT_IN.index(name), len(COLOURS))
        return Look(COLOURS[place], *MARKERS[(line + place) % len(MARKERS)], DASHES[line])
    line, place = divmod(zlib.crc32(name.encode()), len(OWN_COLOURS))
    return Look(OWN_COLOURS[place], *OWN_MARKERS[line % len(OWN_MARKERS)])
