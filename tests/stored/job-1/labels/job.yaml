# A labelling job of fewfit. The path of its table starts from this folder.
fewfit_job: 1
table: ../table.csv
target: state
drop:
- ward
classes:
  unwell: needs care
  well: may go home
metric: accuracy
target_score: 0.9
seed: 0
format: xlsx
labellers:
- first
- second
