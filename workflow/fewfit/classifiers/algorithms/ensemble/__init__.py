"""FewFit: `blend` is the algorithm, and the other modules are its members and its weights."""
