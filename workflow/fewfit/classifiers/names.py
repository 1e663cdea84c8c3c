"""The names that configurations and saved models use, and where their code lies.

Users have stored these names, so none may change. Where a module moves, change its place here.
"""

HOME = "fewfit.classifiers.algorithms"

# What `algorithm:` may say, and its module under HOME.
ALGORITHMS = {
    "adtree": "trees.adtree",
    "bayes_net": "bayes.network",
    "blend": "ensemble.blend",
    "c45": "trees.c45",
    "cart": "trees.cart",
    "discrete_bayes": "bayes.discrete",
    "forest": "trees.forest",
    "gaussian_bayes": "bayes.gaussian",
    "khiops_bayes": "bayes.khiops",
    "logistic": "linear.logistic",
    "vfi": "bayes.vfi",
}

# The same for those that learn one row at a time.
STREAM_HOME = "fewfit.classifiers.incremental"
STREAM_ALGORITHMS = {
    "hoeffding": "hoeffding",
    "incremental_bayes": "naive_bayes",
    "last_label": "last_label",
    "stream_blend": "blend",
}

# Each named tuple in a saved model, and its class under HOME.
RECORDS = {
    "adtree.Model": "trees.adtree.Model",
    "bayes_net.Model": "bayes.network.Model",
    "blend_boosting.Boosted": "ensemble.boosting.Boosted",
    "blend_cells.Scales": "ensemble.cells.Scales",
    "blend_graph.Graph": "ensemble.graph.Graph",
    "blend_kernel.Kernel": "ensemble.kernel.Kernel",
    "blend_members.Model": "ensemble.members.Model",
    "blend_nearest.Nearest": "ensemble.nearest.Nearest",
    "blend_ovals.Ovals": "ensemble.ovals.Ovals",
    "blend_shape.Shape": "ensemble.shape.Shape",
    "blend_trees.Trees": "ensemble.trees.Trees",
    "blend_whitened.Curved": "ensemble.whitened.Curved",
    "discrete_bayes.Model": "bayes.discrete.Model",
    "gaussian_bayes.Model": "bayes.gaussian.Model",
    "gaussian_bayes.Normals": "bayes.gaussian.Normals",
    "k2.Families": "bayes.k2.Families",
    "k2.Tally": "bayes.k2.Tally",
    "khiops_bayes.Model": "bayes.khiops.Model",
    "logistic.Dense": "linear.logistic.Dense",
    "logistic.Model": "linear.logistic.Model",
    "slots.Slots": "binning.slots.Slots",
    "tree.Trees": "trees.nodes.Trees",
    "vfi.Model": "bayes.vfi.Model",
}


# Those of a model that reads text, and their classes under TEXT_HOME.
TEXT_HOME = "fewfit.classifiers.text"
TEXT_RECORDS = {
    "text.Echoes": "guided.Echoes",
    "text.Guided": "guided.Guided",
    "text.Linear": "views.Linear",
    "text.Summarised": "summarised.Summarised",
    "text.View": "views.View",
    "text.Vocabulary": "views.Vocabulary",
    "text.Weighed": "weighed.Weighed",
}


def module_of(algorithm: str) -> str:
    if algorithm in STREAM_ALGORITHMS:
        return f"{STREAM_HOME}.{STREAM_ALGORITHMS[algorithm]}"
    return f"{HOME}.{ALGORITHMS[algorithm]}"
