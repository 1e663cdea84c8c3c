"""The built-in strategies by name. The Snakefile asks, so numpy stays out."""

_HOMES = {
    "random": "question.at_random",
    "margin": "uncertainty.margin",
    "entropy": "uncertainty.entropy",
    "coverage": "coverage.coverage",
    "weighted-coverage": "coverage.weighted_coverage",
    "next": "mixed.mixed",
    "likeliest": "likeliest.likeliest",
}
STRATEGIES = tuple(_HOMES)


def home_of(query: str) -> tuple[str, str]:
    """The module and the function of a strategy. Any but a built-in one goes through an adapter."""
    module, function = _HOMES.get(query, "external.External").split(".")
    return f"fewfit.strategies.{module}", function
