"""How a model does on the rows that were held out from it, and which columns it leans on."""

import math
from dataclasses import dataclass

import numpy as np

from core.model import metrics
from core.model.model import Model
from core.model.ranking import area_under, roc_curve
from core.model.validation import HeldOut
from core.support.progress import Progress, silent

UNSEEN_CLASS = "(not in training)"


@dataclass(frozen=True)
class ClassScore:
    """One class against the rest. A score that is undefined is NaN."""

    label: str
    rows: float
    precision: float
    recall: float
    f1: float
    auc: float
    roc: tuple[np.ndarray, np.ndarray] | None  # false and true positive rates


@dataclass(frozen=True)
class ClassEvaluation:
    held_out: HeldOut
    labels: tuple[str, ...]  # the classes, then UNSEEN_CLASS if a test file has others
    truth: np.ndarray  # indices into labels
    confusion: np.ndarray  # [true, predicted]
    accuracy: float
    accuracy_interval: tuple[float, float]
    scores: tuple[ClassScore, ...]
    auc: float  # the mean over the classes that have one

    def commonest_mistakes(self) -> np.ndarray:
        """The (true, predicted) cells off the diagonal that hold rows, the fullest first."""
        cells = np.argwhere(self.confusion)
        cells = cells[cells[:, 0] != cells[:, 1]]
        return cells[np.argsort(-self.confusion[tuple(cells.T)], kind="stable")]

    def rows_in(self, true: int, predicted: int) -> np.ndarray:
        """The row numbers behind one cell of the confusion matrix."""
        rows = self.held_out.rows[(self.truth == true) & (self.held_out.predicted == predicted)]
        return np.unique(rows)


@dataclass(frozen=True)
class NumberEvaluation:
    held_out: HeldOut
    rmse: float
    mae: float
    r2: float  # NaN when the held-out target does not vary


Evaluation = ClassEvaluation | NumberEvaluation


def evaluate(model: Model, progress: Progress = silent) -> Evaluation | None:
    """The scores on held-out rows, or None when no held-out rows describe this tree."""
    held_out = model.held_out
    if held_out is None or model.estimate is None or model.estimate.interval is None:
        return None
    if not model.tree.schema.is_regression:
        classes = model.tree.schema.classes
        return _evaluate_classes(held_out, classes, model.estimate.interval, progress)
    scored = held_out.truth, held_out.predicted, held_out.weights
    return NumberEvaluation(
        held_out,
        rmse=metrics.root_mean_squared_error(*scored),
        mae=metrics.mean_absolute_error(*scored),
        r2=metrics.r_squared(*scored),
    )


def _evaluate_classes(
    held_out: HeldOut, classes: tuple[str, ...], interval: tuple[float, float], progress: Progress
) -> ClassEvaluation:
    unseen = held_out.truth < 0
    labels = (*classes, UNSEEN_CLASS) if unseen.any() else classes
    truth = np.where(unseen, len(classes), held_out.truth)
    confusion = metrics.confusion_matrix(truth, held_out.predicted, len(labels), held_out.weights)
    precision, recall, f1 = metrics.precision_recall_f1(confusion)
    scores = []
    for index, label in enumerate(classes):
        progress(index / len(classes), "Scoring each class")
        chances = held_out.probabilities(index)
        roc = roc_curve(truth == index, chances, held_out.fold_sizes, held_out.weights)
        scores.append(
            ClassScore(
                label,
                rows=confusion[index].sum().item(),
                precision=float(precision[index]),
                recall=float(recall[index]),
                f1=float(f1[index]),
                auc=math.nan if roc is None else area_under(*roc),
                roc=roc,
            )
        )
    areas = [score.auc for score in scores if score.roc is not None]
    return ClassEvaluation(
        held_out,
        labels,
        truth,
        confusion,
        accuracy=float(np.trace(confusion) / confusion.sum()),
        accuracy_interval=interval,
        scores=tuple(scores),
        auc=sum(areas) / len(areas) if areas else math.nan,
    )


def column_importance(model: Model) -> list[tuple[str, float]]:
    """Each asked column's share of all the gain in the tree (gain × rows), largest first."""
    import pandas as pd

    tree = model.tree
    asks = tree.column >= 0
    gains = pd.Series(tree.gain[asks] * tree.weighted_rows[asks]).groupby(tree.column[asks]).sum()
    shares = (gains / (gains.sum() or 1.0)).sort_values(ascending=False, kind="stable")
    names = [tree.schema.inputs[column].name for column in shares.index]
    return list(zip(names, shares.tolist(), strict=True))
