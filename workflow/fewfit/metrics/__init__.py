"""What each metric means, and how it is computed."""
