"""Looking at a results folder as its owner would."""

from pathlib import Path


def shown(results):
    """The content of each file that makes up the folder's study."""
    results = Path(results)
    paths = [results / "report.html", results / "study.yaml"]
    paths += [*results.glob("tables/**/*"), *results.glob("figures/**/*")]
    return {
        str(path.relative_to(results)): path.read_bytes()
        for path in paths
        if path.is_file() and not path.name.endswith(".partial")
    }


def everything(folder):
    """Each file's content and time, but for Snakemake's own."""
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes()) if path.is_file() else None
        for path in Path(folder).rglob("*")
        if not {".snakemake", "__pycache__"} & set(path.parts)
    }
