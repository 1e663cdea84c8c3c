"""Any scikit-learn estimator as a learner."""
