# A labelling job of fewfit. The path of its table starts from this folder.
fewfit_job: 1
table: ../table.csv
target: state
positive: ill
seed: 0
format: csv
find: ill
recall: 0.8
