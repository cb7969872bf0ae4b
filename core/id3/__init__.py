"""The tree learner: ID3 (Quinlan, 1986), with numbers, blanks, regression and pruning.

It takes a Schema and typed arrays, and returns a Tree. It knows no table or file.

>>> import numpy as np
>>> from core.tree.values import Kind
>>> outlook = Feature("Outlook", Kind.CATEGORY, ("sunny", "overcast"))
>>> humidity = Feature("Humidity", Kind.NUMBER)
>>> schema = Schema((outlook, humidity), Feature("Play", Kind.CATEGORY), classes=("no", "yes"))
>>> columns = [np.array([0, 0, 0, 1, 1]), np.array([90.0, 80, 70, 90, 85])]
>>> tree = fit(Dataset(schema, columns, outcomes=np.array([0, 0, 1, 1, 1])))
>>> tree.question(0).name, round(float(tree.gain[0]), 3), tree.leaf_count
('Outlook', 0.42, 3)

growth      the algorithm: read this first
recipe      its settings, whose defaults are the textbook's
candidates  the questions that a node could ask, with their scores
pruning     cost-complexity pruning; `tuning` chooses how much
cuts        pruning on held-out rows; `pessimistic` is C4.5's
frontier    the nodes of one level, which it hands to the row loops in `kernels/`
"""

from core.id3.dataset import Dataset
from core.id3.growth import fit
from core.id3.recipe import Branching, Criterion, Recipe
from core.tree.schema import Feature, Schema
from core.tree.tree import Tree

__all__ = ["Branching", "Criterion", "Dataset", "Feature", "Recipe", "Schema", "Tree", "fit"]
