"""Starting a study: for `fewfit run` in its own process, and for `fewfit.run` in a child."""
