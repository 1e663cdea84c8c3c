"""A model of every labelled row: training, saving and opening it, and its thresholds."""
