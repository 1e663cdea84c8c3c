"""From a file to a sheet: one reader for each format."""
