"""What `import fewfit` offers. The commands are front ends on the same calls."""
