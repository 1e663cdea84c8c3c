"""report.html, with its templates, style and scripts in assets/."""
