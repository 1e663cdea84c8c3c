"""What several families of algorithms need: random numbers, sorted columns and posteriors."""
