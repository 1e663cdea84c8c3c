# snakemake --profile profiles/slurm
executor: slurm
jobs: 100
local-cores: 2 # for the light rules, which stay on the login node
retries: 2 # each asks for twice the memory and time
latency-wait: 60
# Where your site needs them:
# default-resources:
#   slurm_account: NAME
#   slurm_partition: NAME

# The plugin chooses how to ask for a job's status. But it takes sacct even on a cluster that keeps
# no accounts, and would then wait for ever.
__use_yte__: true
__definitions__:
  - import re, subprocess
?if re.search(r"AccountingStorageType *= *(\S*none|.null)", subprocess.getoutput("scontrol show config")):
  slurm-status-command: squeue
