"""What a column is: numbers, dates, nominal values, an id, or a role such as the target."""
