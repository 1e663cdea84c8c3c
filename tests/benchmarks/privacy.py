"""A search of every page, stored table and model for the private values of simulated tables.

Usage: python tests/benchmarks/privacy.py [--tables 50]
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fewfit.study.registry import groups
from private_values import found_in, people, private_values
from project import fewfit


def leaks(seed, folder):
    """Each table has a study, FewFit's model, and one of another classifier."""
    frame, who = people(seed)
    frame.to_csv(folder / "t.csv", index=False)
    other = groups()["default"][seed % len(groups()["default"])]
    study = "--classifiers", f"FewFit,{other}", "--repeats", "1", "--folds", "3"
    fewfit("run", folder / "t.csv", "--target", "result", *study, cwd=folder)
    for name in {"FewFit", other}:
        fewfit("fit", "--classifier", name, "--out", f"{name}.fewfit", cwd=folder)
        fewfit("explain", f"{name}.fewfit", cwd=folder)
    files = [*folder.glob("*.fewfit"), *folder.glob("*.html"), folder / "results" / "report.html"]
    for part in "tables", "figures":
        files += (folder / "results" / part).rglob("*.*")
    sought = sum(map(len, private_values(frame, who)))
    return len(files), sought, found_in(files, frame, who, [folder])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tables", type=int, default=50)
    files = values = found = 0
    for seed in range(100, 100 + parser.parse_args().tables):
        with tempfile.TemporaryDirectory() as folder:
            searched, sought, own = leaks(seed, Path(folder))
        files, values, found = files + searched, values + sought, found + len(own)
        if own:
            print(seed, own[:10], flush=True)
    print(f"{found} of {values:,} private values were found in {files:,} files.")
    print("Target: none.", "MISSED" * bool(found))
    sys.exit(int(bool(found)))


if __name__ == "__main__":
    main()
