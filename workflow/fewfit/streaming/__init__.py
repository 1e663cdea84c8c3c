"""`fewfit.stream`: an incremental model behind river's interface, on dictionaries."""
