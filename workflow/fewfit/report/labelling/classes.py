"""A job's classes as a table, with the labels that are none of them."""

import pandas as pd

from fewfit.datasets.rounds.sentences import on_questions
from fewfit.datasets.rounds.verdicts import Question
from fewfit.report.labelling.status import QUESTIONS
from fewfit.report.text_table import Grid, Parts, numbers, words
from fewfit.report.wording import count


def class_parts(classes: pd.DataFrame, questions: list[Question]) -> Parts:
    fields = [words("Class", classes["class"]), numbers("Labels", classes["labels"], count)]
    fields += [words("Description", classes["description"])] * any(classes["description"])
    parts: Parts = {"Classes": [Grid("", fields) if len(classes) else "There are none yet."]}
    return {**parts, QUESTIONS: on_questions(questions)} if questions else parts
