# Snakemake reads this profile by itself, since it lies beside the Snakefile.
scheduler: greedy # starts the largest data set first, and costs less than the default
keep-going: true # one classifier's failure does not stop the others
rerun-incomplete: true
rerun-triggers: [mtime] # the fingerprint in a path tells of every other change
# fewfit locks the results folder itself, with a lock that a killed run does not leave behind.
nolock: true

# fewfit's progress bar is a plugin, which Snakemake finds only where fewfit is installed.
__use_yte__: true
__definitions__:
  - from importlib.util import find_spec
?if find_spec("snakemake_logger_plugin_fewfit"):
  logger: fewfit
