"""What is made of texts without any label: their terms, and a sentence model's vectors."""
