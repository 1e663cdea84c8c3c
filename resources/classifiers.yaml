# The built-in classifiers: each is an algorithm (named in classifiers/names.py) and its
# options. `family` and `linear` are the paper's typology. The group `classic` is in classic.yaml.

groups:
  default: [paper, FewFit]
  active: [FewFit, FewFit-Margin, FewFit-Entropy, FewFit-Coverage, FewFit-Weighted, FewFit-Active]
  finding: [FewFit, FewFit-Likeliest]
  unlabelled: [FewFit, FewFit-Unlabelled]
  stream:
    - FewFit-Stream
    - Hoeffding-Majority
    - Hoeffding-Bayes
    - Hoeffding-Adaptive
    - Hoeffding-FewFit
    - NB-Incremental
    - Last-Label
  paper:
    - W-ADT
    - W-BN
    - W-J48
    - W-Log100
    - W-NB-NS
    - W-NB-S
    - W-RF10
    - W-RF40
    - W-SCart
    - W-VFI
    - W-VFI-N
    - NB-EF-BG
    - NB-EF-M
    - NB-EW-BG
    - NB-EW-M
    - NB-M-BG
    - NB-M-M
    - SNB-EF-BG
    - SNB-EF-M
    - SNB-EW-BG
    - SNB-EW-M
    - SNB-M-BG
    - SNB-M-M

classifiers:
  W-ADT:
    algorithm: adtree
    params: {rounds: 10}
    description: Alternating decision tree
    family: discriminative
    linear: false
    citation: Freund and Mason 1999
  W-BN:
    algorithm: bayes_net
    params: {max_parents: 1}
    description: Bayes network with K2 search
    family: generative
    linear: false
    citation: Bouckaert 2004
  W-J48:
    algorithm: c45
    description: C4.5 decision tree
    family: discriminative
    linear: false
    citation: Quinlan 1993
  W-Log100:
    algorithm: logistic
    params: {iterations: 100}
    description: Ridge logistic regression, 100 iterations
    family: discriminative
    linear: true
    citation: le Cessie and van Houwelingen 1992
  W-NB-NS:
    algorithm: gaussian_bayes
    description: Naive Bayes with normal densities
    family: generative
    linear: true
    citation: John and Langley 1995
  W-NB-S:
    algorithm: discrete_bayes
    description: Naive Bayes with supervised discretisation
    family: generative
    linear: true
    citation: John and Langley 1995; Fayyad and Irani 1993
  W-RF10:
    algorithm: forest
    params: {trees: 10}
    description: Random forest of 10 trees
    family: discriminative
    linear: false
    citation: Breiman 2001
  W-RF40:
    algorithm: forest
    params: {trees: 40}
    description: Random forest of 40 trees
    family: discriminative
    linear: false
    citation: Breiman 2001
  W-SCart:
    algorithm: cart
    description: CART decision tree
    family: discriminative
    linear: false
    citation: Breiman et al. 1984
  W-VFI:
    algorithm: vfi
    params: {weighted: true}
    description: Voting feature intervals, weighted by confidence
    family: discriminative
    linear: false
    citation: Demiröz and Güvenir 1997
  W-VFI-N:
    algorithm: vfi
    params: {weighted: false}
    description: Voting feature intervals, unweighted
    family: discriminative
    linear: false
    citation: Demiröz and Güvenir 1997
  NB-EF-BG:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: equal-frequency, grouping: basic}
    description: Naive Bayes, equal-frequency bins, a group for each value
    family: generative
    linear: true
    citation: Langley et al. 1992
  NB-EF-M:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: equal-frequency, grouping: modl}
    description: Naive Bayes, equal-frequency bins, MODL groups
    family: generative
    linear: true
    citation: Langley et al. 1992; Boullé 2005
  NB-EW-BG:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: equal-width, grouping: basic}
    description: Naive Bayes, equal-width bins, a group for each value
    family: generative
    linear: true
    citation: Langley et al. 1992
  NB-EW-M:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: equal-width, grouping: modl}
    description: Naive Bayes, equal-width bins, MODL groups
    family: generative
    linear: true
    citation: Langley et al. 1992; Boullé 2005
  NB-M-BG:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: modl, grouping: basic}
    description: Naive Bayes, MODL intervals, a group for each value
    family: generative
    linear: true
    citation: Langley et al. 1992; Boullé 2006
  NB-M-M:
    algorithm: khiops_bayes
    params: {selective: false, discretisation: modl, grouping: modl}
    description: Naive Bayes, MODL intervals, MODL groups
    family: generative
    linear: true
    citation: Langley et al. 1992; Boullé 2005, 2006
  SNB-EF-BG:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: equal-frequency, grouping: basic}
    description: Selective naive Bayes, equal-frequency bins, a group for each value
    family: generative
    linear: true
    citation: Boullé 2007
  SNB-EF-M:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: equal-frequency, grouping: modl}
    description: Selective naive Bayes, equal-frequency bins, MODL groups
    family: generative
    linear: true
    citation: Boullé 2005, 2007
  SNB-EW-BG:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: equal-width, grouping: basic}
    description: Selective naive Bayes, equal-width bins, a group for each value
    family: generative
    linear: true
    citation: Boullé 2007
  SNB-EW-M:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: equal-width, grouping: modl}
    description: Selective naive Bayes, equal-width bins, MODL groups
    family: generative
    linear: true
    citation: Boullé 2005, 2007
  SNB-M-BG:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: modl, grouping: basic}
    description: Selective naive Bayes, MODL intervals, a group for each value
    family: generative
    linear: true
    citation: Boullé 2006, 2007
  SNB-M-M:
    algorithm: khiops_bayes
    params: {selective: true, discretisation: modl, grouping: modl}
    description: Selective naive Bayes, MODL intervals, MODL groups
    family: generative
    linear: true
    citation: Boullé 2005, 2006, 2007
  FewFit:
    algorithm: blend
    description: A blend made for few examples, with nothing to tune
    family: discriminative
    linear: false
    citation: fewfit
  FewFit-Unlabelled:
    algorithm: blend
    unlabelled: true
    description: FewFit with the training rows that have no label, and any class list
    family: discriminative
    linear: false
    citation: fewfit
  FewFit-Margin:
    algorithm: blend
    query: margin
    description: FewFit on the rows between two classes
    family: discriminative
    linear: false
    citation: Scheffer, Decomain and Wrobel 2001
  FewFit-Entropy:
    algorithm: blend
    query: entropy
    description: FewFit on the rows that it is least sure of
    family: discriminative
    linear: false
    citation: Lewis and Gale 1994
  FewFit-Coverage:
    algorithm: blend
    query: coverage
    description: FewFit on rows that stand for the whole table
    family: discriminative
    linear: false
    citation: Bae, Noh and Sutherland 2024
  FewFit-Weighted:
    algorithm: blend
    query: weighted-coverage
    description: FewFit on rows that stand for the doubtful ones
    family: discriminative
    linear: false
    citation: Bae, Oliveira and Sutherland 2025
  FewFit-Active:
    algorithm: blend
    query: next
    description: FewFit on the rows that fewfit next asks for
    family: discriminative
    linear: false
    citation: fewfit
  FewFit-Likeliest:
    algorithm: blend
    query: likeliest
    description: FewFit on the rows that are likeliest to be of the positive class
    family: discriminative
    linear: false
    citation: fewfit
  FewFit-Stream:
    algorithm: stream_blend
    description: FewFit on the latest rows, corrected as the stream changes
    family: discriminative
    linear: false
    citation: fewfit
  Hoeffding-Majority:
    algorithm: hoeffding
    params: {leaves: majority}
    description: Hoeffding tree whose leaves say their commonest class
    family: discriminative
    linear: false
    citation: Domingos and Hulten 2000
  Hoeffding-Bayes:
    algorithm: hoeffding
    params: {leaves: bayes}
    description: Hoeffding tree with naive Bayes in its leaves
    family: discriminative
    linear: false
    citation: Domingos and Hulten 2000; Gama, Rocha and Medas 2003
  Hoeffding-Adaptive:
    algorithm: hoeffding
    params: {leaves: adaptive}
    description: Hoeffding tree whose leaves choose between the majority and naive Bayes
    family: discriminative
    linear: false
    citation: Domingos and Hulten 2000; Holmes, Kirkby and Pfahringer 2005
  Hoeffding-FewFit:
    algorithm: hoeffding
    leaves: FewFit
    description: Hoeffding tree with FewFit in its leaves
    family: discriminative
    linear: false
    citation: Domingos and Hulten 2000
  NB-Incremental:
    algorithm: incremental_bayes
    description: Naive Bayes from running totals
    family: generative
    linear: false
    citation: John and Langley 1995
  Last-Label:
    algorithm: last_label
    description: The latest label, whatever the row
    citation: Žliobaitė et al. 2015
