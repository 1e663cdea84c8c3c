"""Why a model says what it does, from its predictions alone. See docs/method/decisions.md."""
