"""The labelled regions of pictures, and the classes and rules that a user's own are labelled with."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from types import EllipsisType
from typing import TYPE_CHECKING, Any

from humlens.analysers import scene
from humlens.catalogue import annotations, features
from humlens.catalogue.features import Feature
from humlens.catalogue.rights import Right, listed
from humlens.catalogue.tags import folded_path
from humlens.errors import NotFoundError, UsageError
from humlens.library.base import Base
from humlens.media.regions import Region
from humlens.model.documents import Reference
from humlens.search.examples import Example

if TYPE_CHECKING:
    import numpy as np

    from humlens.vision.scenes import Scene, SceneModel

File = str | os.PathLike[str]
_MOST_EXAMPLES = 100  # of each tag, the latest
_COUNTEREXAMPLES = 24


class Scenery(Base):
    def scene(self, document: Reference) -> dict[str, Any]:
        """The stored `regions`, with outlines in fractions of the picture, and their `relations`. Ready for JSON."""
        number = self._lead(document, Right.CONTENT)
        data = features.load(self.db, number, scene.ANALYSER.name, scene.ANALYSER.version)
        if not data:
            raise NotFoundError("This document's scene has not been labelled. A full scan does that for pictures.")
        return {"regions": scene.regions_of(data), "relations": scene.unpacked(data)["relations"]}

    def scene_pixels(self, document: Reference) -> "Scene":
        """The scene with borders to the pixel, computed now from the picture at up to 4 megapixels."""
        import numpy as np

        from humlens.vision.scenes import SceneModel, label_scene
        from humlens.vision.scenes.rules import parse_rules

        number = self._lead(document, Right.CONTENT)
        model, rules = scene.settings(self.db, self.db.value("SELECT owner FROM documents WHERE n = ?", number))
        picture = np.asarray(Example(number).whole(self._scope())[0])
        return label_scene(
            picture,
            model=SceneModel.load(model) if model else None,
            rules=None if rules is None else parse_rules(rules),
        )

    def learn_scenes(self, *tags: str) -> "SceneModel":
        """A model of the regions that carry these tags. It leaves all else to the shipped classes.

        Only the user's own pictures are learnt from, since a model outlives a share.
        """
        from humlens.vision.scenes import train_scenes
        from humlens.vision.scenes.models import OTHER
        from humlens.vision.scenes.training import boxes_as_masks

        if not tags:
            raise UsageError("Name the tags whose regions are to be learnt.")
        boxes = self._tagged_boxes(tags)
        sample = self.db.column(
            f"SELECT d.n FROM documents d WHERE d.kind = 'photo' AND {listed(self.user, Right.OWN)} "
            f"ORDER BY d.file_hash LIMIT {_COUNTEREXAMPLES}"
        )
        tagged = [(self._working_picture(number), boxes.get(number, [])) for number in dict.fromkeys([*boxes, *sample])]
        return replace(train_scenes(boxes_as_masks(tagged, len(tags)), [*tags, OTHER]), extends=True)

    def _working_picture(self, number: int) -> "np.ndarray":
        with Example(number).subject(self._scope()) as subject:
            return subject.picture

    def _tagged_boxes(self, tags: Sequence[str]) -> dict[int, list[tuple[int, Region]]]:
        boxes: defaultdict[int, list[tuple[int, Region]]] = defaultdict(list)
        for label, tag in enumerate(tags):
            rows = self.db.all(
                f"{annotations.SELECT} JOIN terms t ON t.id = a.term JOIN documents d ON d.n = a.document "
                f"WHERE instr(t.key, ?) AND NOT a.removed AND a.position != '' AND {listed(self.user, Right.OWN)} "
                f"ORDER BY a.id DESC LIMIT {_MOST_EXAMPLES}",
                folded_path(tag),
            )
            positions = [(row["document"], annotations.from_row(row).annotation.position) for row in rows]
            found = [(number, position.bounds) for number, position in positions if position and position.bounds]
            if not found:
                raise UsageError(f"No region is tagged '{tag}'. Tag a few with 'humlens tag DOC TAG --region'.")
            for number, box in found:
                boxes[number].append((label, box))
        return boxes

    def use_scenes(
        self, model: "SceneModel | File | EllipsisType | None" = ..., rules: File | EllipsisType | None = ...
    ) -> None:
        """Label the user's own pictures with these classes and rules from the next scan on.

        None stands for the shipped ones, and what is not given stays as it is.
        """
        from humlens.index.identity import store_features
        from humlens.vision.scenes import SceneModel
        from humlens.vision.scenes.rules import rules_text

        if isinstance(model, str | os.PathLike):
            model = SceneModel.load(model)
        if isinstance(model, SceneModel) and "weights" not in model.arrays:
            raise UsageError("The library needs a model that was trained for the default method.")
        with self.db.write():
            before = scene.settings(self.db, self.user.id)
            chosen = (
                before[0] if model is ... else model and model.to_bytes(),
                before[1] if rules is ... else None if rules is None else rules_text(rules),
            )
            if chosen != before:
                self.db.insert(
                    "scene_settings", conflict="REPLACE", owner=self.user.id, model=chosen[0], rules=chosen[1]
                )
                for number in self.db.column(
                    "SELECT d.n FROM documents d JOIN features f ON f.document = d.n "
                    "WHERE d.owner = ? AND f.analyser = ?",
                    *(self.user.id, scene.ANALYSER.name),
                ):
                    store_features(self.db, number, [Feature(scene.ANALYSER.name, 0)])
