"""A labelling job: the next rows to ask for, and how good the model is by now."""
