# A labelling job of fewfit. The path of its table starts from this folder.
fewfit_job: 1
table: ../table.csv
target: state
drop:
- ward
metric: accuracy
target_score: 0.9
seed: 0
