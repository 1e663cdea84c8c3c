"""The naive Bayes classifiers, the Bayes network and voting feature intervals."""
