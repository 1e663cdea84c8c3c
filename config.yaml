# The default study. Override keys with `--config key=value`, or with `--configfile mine.yaml`.
# Relative paths start at the directory that you run the command in.
# See docs/reference/configuration.md.

# Groups, names (`fewfit list`) and your own tables:
#   - bundled    # three sets that need no network
#   - paper      # the paper's 17, downloaded
#   - wide       # 107 more, downloaded
#   - streams    # three that drift, downloaded
#   - {name: churn, path: data/churn.csv, target: Churn}
#     # optional: positive, drop, nominal, numeric, text, text_model, group, time
datasets: [bundled]

# Groups, names and your own classifiers:
#   - default    # the paper's 23 and FewFit; may grow between releases
#   - paper      # the 23; never changes
#   - classic    # LDA, k-NN, SVM, gradient boosting and others from scikit-learn
#   - stream     # those that learn row by row; the default where resampling is prequential
#   - {name: RF200, base: W-RF40, params: {trees: 200}}
#   - {name: svm, estimator: sklearn.svm.SVC, params: {C: 2}}
#   - {name: mine, estimator: "models/mine.py:Mine"}
#     # optional: params, tune, preprocess, multiclass, timeout, window
#   - {name: relay, early: W-VFI-N, late: SNB-M-M, switch_after: 256}
classifiers: [default]

# Stored scores to compare with, so that only your own classifiers train: paper, wide or a results
# folder. A baseline brings its protocol, unless you set one.
baselines: []

# Data sets of a group to do without.
leave_out: []

protocol:
  resampling: kfold   # kfold | holdout | monte-carlo | leave-one-out | prequential
  test_fraction: 0.2  # for holdout and monte-carlo
  repeats: 10         # draws of each size in each fold
  draws: random       # random | stratified
  seed: 0
  delay: 0            # for prequential: a label comes this many rows late
  # Built-in data sets have these values. Unless you set them, a table of your own gets
  # powers+full, fewer folds if a class is rare, and limits if it is large.
  # folds: 10         # also the number of Monte-Carlo rounds
  # sizes: powers     # powers (2, 4, 8...) | powers+full | a list such as [5, 10, 50]
  # max_size: null    # no draw is larger
  # max_test: null    # test on a stratified sample of at most this many rows

# The first leads the report: auc, accuracy, error, balanced_accuracy, f1, average_precision,
# log_loss or brier. After it, also recall, specificity and precision.
metrics: [auc]

# The score, such as 0.9, for which to estimate the labels needed.
target_score: null

# shared: quick classifiers share a job. Or one job for each classifier and: dataset | fold | split.
# The scores are the same.
batch: shared

# A folder or base URL laid out like UCI's, tried before UCI.
mirror: null

# The folder that everything is written to.
results: results
