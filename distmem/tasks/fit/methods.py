"""Register the methods of thematic fit. A new method is one scoring function and one entry here."""

from functools import partial

from distmem.tasks.fit import counts, explanation, joint
from distmem.tasks.fit.model import FitMethod
from distmem.tasks.fit.prototypes import APSYN, CLUSTERS, EXEMPLARS, PRODUCT, PROTOTYPE

_METHOD_LIST = (
    FitMethod(
        "density",
        joint.score_density,
        "Log-scale scores from kernel densities",
        explain=explanation.explain_density,
        compute_given_effect=joint.compute_given_effect,
        default_scheme="role",
        default_space="syntactic",
        topic_space="topical",
        situation_space="situational",
        backs_off=True,
        reads_a2_from_dep=True,
    ),
    FitMethod(
        "prototype",
        PROTOTYPE.score_items,
        "Cosines with the prototype",
        explain=partial(explanation.explain_prototype, PROTOTYPE),
        filler_weight="lmi",
    ),
    FitMethod(
        "product",
        PRODUCT.score_items,
        "Cosines with the prototype",
        explain=partial(explanation.explain_prototype, PRODUCT),
        filler_weight="lmi",
    ),
    FitMethod("clusters", CLUSTERS.score_items, "Best cosines with clustered prototypes", filler_weight="lmi"),
    FitMethod(
        "exemplars",
        EXEMPLARS.score_items,
        "Mean cosines with all fillers",
        explain=explanation.explain_exemplars,
        filler_weight="counts",
    ),
    FitMethod("apsyn", APSYN.score_items, "APSyn with the prototype", filler_weight="lmi"),
    FitMethod("probability", counts.score_probability, "Smoothed log probabilities"),
    FitMethod("pmi", counts.score_pmi, "Smoothed PMI"),
    FitMethod("frequency", counts.score_frequency, "Log frequencies, whatever the verb", reads_slots=False),
)
METHODS = {method.name: method for method in _METHOD_LIST}
