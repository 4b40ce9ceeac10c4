"""Labelling a picture afresh, and the classes and rules that a user's own pictures are labelled with."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType
from typing import TYPE_CHECKING

from humlens.catalogue import annotations, documents, scenes
from humlens.catalogue.rights import Right
from humlens.catalogue.tags import folded_path
from humlens.errors import UsageError
from humlens.media.regions import Region
from humlens.model.documents import File, Reference
from humlens.search.examples import Example
from humlens.session import Session

if TYPE_CHECKING:
    import numpy as np

    from humlens.vision.scenes import Scene, SceneModel


_MOST_EXAMPLES = 100  # of each tag, the latest


_COUNTEREXAMPLES = 24


def label(session: Session, document: Reference) -> "Scene":
    import numpy as np

    from humlens.vision.scenes import SceneModel, label_scene
    from humlens.vision.scenes.rules import parse_rules

    number = session.stack_parent(document, Right.CONTENT)
    model, rules = scenes.settings(session.db, documents.get(session.db, number).owner)
    picture = np.asarray(Example(number).whole(session.scope())[0])
    return label_scene(
        picture,
        model=SceneModel.load(model) if model else None,
        rules=None if rules is None else parse_rules(rules),
    )


def learn(session: Session, *tags: str) -> "SceneModel":
    from humlens.vision.scenes import train_scenes
    from humlens.vision.scenes.models import OTHER
    from humlens.vision.scenes.training import boxes_as_masks

    if not tags:
        raise UsageError("Name the tags whose regions are to be learnt.")
    boxes = _tagged_boxes(session, tags)
    sample = session.select(
        "d.n", where="d.kind = 'photo'", then=f"ORDER BY d.file_hash LIMIT {_COUNTEREXAMPLES}", right=Right.OWN
    ).column()
    tagged = [(_working_picture(session, number), boxes.get(number, [])) for number in dict.fromkeys([*boxes, *sample])]
    return replace(train_scenes(boxes_as_masks(tagged, len(tags)), [*tags, OTHER]), extends=True)


def _working_picture(session: Session, number: int) -> "np.ndarray":
    with Example(number).subject(session.scope()) as subject:
        return subject.picture


def _tagged_boxes(session: Session, tags: Sequence[str]) -> dict[int, list[tuple[int, Region]]]:
    boxes: defaultdict[int, list[tuple[int, Region]]] = defaultdict(list)
    for label, tag in enumerate(tags):
        rows = session.select(
            annotations.COLUMNS,
            tables=f"{annotations.TABLES} JOIN documents d ON d.n = a.document",
            where="instr(t.folded, ?) AND NOT a.removed AND a.position != ''",
            then=f"ORDER BY a.id DESC LIMIT {_MOST_EXAMPLES}",
            values=[folded_path(tag)],
            right=Right.OWN,
        )
        positions = [(row["document"], annotations.from_row(row).annotation.position) for row in rows]
        found = [(number, position.bounds) for number, position in positions if position and position.bounds]
        if not found:
            raise UsageError(f"No region is tagged '{tag}'. Tag a few with 'humlens tag DOC TAG --region'.")
        for number, box in found:
            boxes[number].append((label, box))
    return boxes


def use(
    session: Session, model: "SceneModel | File | EllipsisType | None" = ..., rules: File | EllipsisType | None = ...
) -> None:
    from humlens.vision.scenes import SceneModel
    from humlens.vision.scenes.rules import rules_text

    if isinstance(model, str | os.PathLike):
        model = SceneModel.load(model)
    if isinstance(model, SceneModel) and "weights" not in model.arrays:
        raise UsageError("The library needs a model that was trained for the default method.")
    with session.db.write():
        model_file, rules_turtle = scenes.settings(session.db, session.user.id)
        if model is not ...:
            model_file = model.to_bytes() if model else None
        if rules is not ...:
            rules_turtle = None if rules is None else rules_text(rules)
        scenes.choose(session.db, session.user.id, model_file, rules_turtle)
